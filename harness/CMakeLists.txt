samestep_layer(harness PUBLIC samestep::world samestep::oracle samestep::flat samestep::bake PRIVATE deps::xxhash)
