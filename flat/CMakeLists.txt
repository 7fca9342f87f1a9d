samestep_layer(flat PUBLIC samestep::core PRIVATE $<BUILD_INTERFACE:deps::xxhash>
               TESTS_USE samestep::bake samestep::counting EXCLUDE bake)
