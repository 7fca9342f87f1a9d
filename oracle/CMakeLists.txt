samestep_layer(oracle PUBLIC samestep::world)
