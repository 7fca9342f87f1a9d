samestep_layer(harness PUBLIC samestep::world samestep::oracle samestep::flat samestep::bake PRIVATE deps::xxhash)
set_source_files_properties(sweep/sweep.cpp PROPERTIES COMPILE_DEFINITIONS SAMESTEP_VERSION="${PROJECT_VERSION}")
