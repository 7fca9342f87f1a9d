samestep_layer(bake PUBLIC samestep::flat samestep::oracle)
