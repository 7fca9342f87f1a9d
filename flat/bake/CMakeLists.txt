samestep_layer(bake PUBLIC samestep::flat samestep::oracle TESTS_USE samestep::counting)
