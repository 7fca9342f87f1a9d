samestep_layer(platform PUBLIC Threads::Threads)
