add_library(flat_plugin MODULE flat_plugin.cpp)
target_link_libraries(flat_plugin PRIVATE samestep::harness)
samestep_warnings(flat_plugin)

add_test(NAME flat_plugin COMMAND samestep sweep --candidate plugin:$<TARGET_FILE:flat_plugin> --cases 50000)
