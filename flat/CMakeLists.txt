samestep_layer(flat ONE_UNIT PUBLIC samestep::core
               PRIVATE $<BUILD_INTERFACE:deps::xxhash> $<BUILD_INTERFACE:deps::xsimd>
               TESTS_USE samestep::bake samestep::counting EXCLUDE bake)
