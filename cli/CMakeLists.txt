samestep_layer(cli PUBLIC samestep::reports EXCLUDE main)

add_executable(samestep main/main.cpp)
target_link_libraries(samestep PRIVATE samestep::cli samestep::counting deps::cli11)
target_compile_definitions(samestep PRIVATE SAMESTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(samestep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
samestep_warnings(samestep)
if(NOT MSVC)
  # Optimizing the argument parser would take longer than all its runs together.
  target_compile_options(samestep PRIVATE -O0)
endif()
