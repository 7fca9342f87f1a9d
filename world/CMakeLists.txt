samestep_layer(world PUBLIC samestep::core deps::json deps::fmt)
