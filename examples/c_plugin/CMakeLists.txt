enable_language(C)

add_library(c_plugin MODULE c_plugin.c)
target_include_directories(c_plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(c_plugin PRIVATE c_std_11)
samestep_warnings(c_plugin)
if(MSVC)
  target_compile_options(c_plugin PRIVATE /fp:strict)
else()
  target_compile_options(c_plugin PRIVATE -ffp-contract=off)
  target_link_libraries(c_plugin PRIVATE m)
endif()

add_test(NAME c_plugin COMMAND samestep sweep --candidate plugin:$<TARGET_FILE:c_plugin> --cases 100000)
