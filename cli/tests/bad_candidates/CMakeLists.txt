enable_language(C)

add_executable(bad_pipe bad_pipe.c)
add_library(bad_plugin MODULE bad_plugin.c)
add_library(stale_plugin MODULE bad_plugin.c)
target_compile_definitions(stale_plugin PRIVATE STALE)

foreach(candidate bad_pipe bad_plugin stale_plugin)
  target_include_directories(${candidate} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  samestep_warnings(${candidate})
endforeach()

foreach(program samestep bad_pipe bad_plugin stale_plugin flat_plugin)
  string(TOUPPER ${program} name)
  add_dependencies(cli_tests ${program})
  target_compile_definitions(cli_tests PRIVATE PATH_OF_${name}="$<TARGET_FILE:${program}>")
endforeach()
