samestep_layer(cli PUBLIC samestep::reports EXCLUDE main)

add_executable(samestep main/main.cpp)
target_link_libraries(samestep PRIVATE samestep::cli samestep::counting deps::cli11)
target_compile_definitions(samestep PRIVATE SAMESTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(samestep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
samestep_warnings(samestep)
if(NOT MSVC)
  # The argument parser is slow to optimize and runs once. But not -O0: the linker would take this file's copies of
  # std::string's members for the whole program.
  target_compile_options(samestep PRIVATE -O1)
endif()

if(SAMESTEP_TESTS)
  foreach(preset IN ITEMS ace original openac)
    add_test(NAME sweep_under_${preset} COMMAND samestep sweep --reference graph@${preset} --candidate flat@${preset}
                                                --cases 50k --out sweep-under-${preset})
  endforeach()

  foreach(candidate graph flat)
    add_test(NAME fixtures_on_${candidate}
             COMMAND samestep verify ${PROJECT_SOURCE_DIR}/fixtures --candidate ${candidate})
  endforeach()
endif()
