samestep_layer(harness PUBLIC samestep::world samestep::oracle samestep::flat samestep::bake PRIVATE deps::xxhash
               TESTS_USE samestep::counting)
set_source_files_properties(sweep/sweep.cpp PROPERTIES COMPILE_DEFINITIONS SAMESTEP_VERSION="${PROJECT_VERSION}")
