samestep_layer(flat PUBLIC samestep::core EXCLUDE bake)
