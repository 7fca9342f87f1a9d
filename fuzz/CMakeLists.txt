# The program behind `make fuzz`. Any build can compile its sources, which is how clang-tidy gets to see them, but only
# the fuzz preset has libFuzzer's main() to link them with.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(fuzz_targets PUBLIC samestep::reports)
target_compile_definitions(fuzz_targets PRIVATE SAMESTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
samestep_warnings(fuzz_targets)
samestep_unity(fuzz_targets)

if(SAMESTEP_FUZZ)
  # outside.cpp takes the place of two of its files, so each must be an object of its own.
  set_target_properties(samestep_platform PROPERTIES UNITY_BUILD OFF)
  add_executable(fuzzer EXCLUDE_FROM_ALL)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
