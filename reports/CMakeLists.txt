samestep_layer(reports PUBLIC samestep::harness)
