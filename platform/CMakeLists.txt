samestep_layer(platform PUBLIC Threads::Threads ${CMAKE_DL_LIBS} TESTS_USE samestep::counting EXCLUDE counting)

# Makes AllocationMeter work, by replacing operator new. It is for programs: no library may link it.
add_library(samestep_counting OBJECT counting/counting_new.cpp)
add_library(samestep::counting ALIAS samestep_counting)
target_link_libraries(samestep_counting PUBLIC samestep::platform)
samestep_warnings(samestep_counting)
