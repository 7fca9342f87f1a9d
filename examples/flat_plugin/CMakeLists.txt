add_library(flat_plugin MODULE flat_plugin.cpp)
target_link_libraries(flat_plugin PRIVATE samestep::harness)
samestep_warnings(flat_plugin)

add_test(NAME flat_plugin COMMAND samestep sweep --candidate plugin:$<TARGET_FILE:flat_plugin> --cases 50000)

# The same, with flat/ compiled so that multiply-adds are fused. `make determinism` shows that a sweep catches it.
if(NOT MSVC)
  file(GLOB contracted CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/flat/*.cpp ${PROJECT_SOURCE_DIR}/flat/kernels/*.cpp)
  set_property(SOURCE ${contracted} PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_property(SOURCE ${contracted} APPEND PROPERTY COMPILE_OPTIONS -mfma)
  endif()
  add_library(contracted_plugin MODULE EXCLUDE_FROM_ALL flat_plugin.cpp ${contracted})
  target_link_libraries(contracted_plugin PRIVATE samestep::harness deps::xxhash deps::xsimd)
  set_target_properties(contracted_plugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
