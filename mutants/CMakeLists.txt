# The programs behind `make mutants` and `make coverage`. Nothing here is built unless it is asked for.

# samestep_copy(NAME sources...)
#
# Makes the program NAME from NAME.cpp, and the library NAME_copy that it loads: all of samestep, with these sources in
# place of their namesakes in the static libraries. A layer may be one object there, so it is replaced whole.
function(samestep_copy name)
  add_library(${name}_sources OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name}_sources PRIVATE samestep::harness deps::xxhash deps::xsimd)
  set_target_properties(${name}_sources PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_library(${name}_copy SHARED EXCLUDE_FROM_ALL copy.cpp)
  target_link_libraries(${name}_copy PRIVATE ${name}_sources samestep::harness)
  # Templates of the standard library are exported in spite of the hidden visibility. The copy must keep to its own.
  target_link_options(${name}_copy PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic>)

  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${name} PRIVATE samestep::harness ${name}_copy)
  samestep_warnings(${name})
endfunction()

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../core/*pp ../flat/*pp ../oracle/*pp)
list(FILTER files EXCLUDE REGEX "/(tests|bake)/")

list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE originals)
samestep_copy(cover ${originals})
target_compile_options(cover_sources PRIVATE -O0 --coverage)
target_link_options(cover_copy PRIVATE --coverage)

# plant.py writes these before the build. Each layer is one unit, which halves the time to compile them.
list(FILTER files EXCLUDE REGEX "^oracle/")
set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)
foreach(file IN LISTS files)
  string(REGEX MATCH "^[a-z]+" layer ${file})
  set_source_files_properties(${planted}/${file} PROPERTIES GENERATED ON UNITY_GROUP ${layer})
endforeach()
list(TRANSFORM files PREPEND ${planted}/)
# These ops are compiled again because some of what they call is inline. To be replaced, they must be objects of their own.
set(ops ../harness/ops/arithmetic.cpp ../harness/ops/obstacles.cpp)
set_source_files_properties(${ops} TARGET_DIRECTORY samestep_harness PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
samestep_copy(hunt ${files} ${ops})
set_target_properties(hunt_sources PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(hunt_sources BEFORE PRIVATE ${planted})
# With assertions, a fault that reads an empty optional stops there every time.
target_compile_definitions(hunt_sources PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(hunt_sources PRIVATE -O1 -w)
