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

# What only reads assets has no faults, and is compiled as it stands. plant.py writes the rest before the build.
set(faultless "/(core/movement/|flat/(assets|package|streaming|validate)\\.cpp)")
list(FILTER originals INCLUDE REGEX ${faultless})
list(FILTER files EXCLUDE REGEX "^oracle/")
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_BINARY_DIR}/planted/)
list(FILTER files EXCLUDE REGEX ${faultless})
set_source_files_properties(${files} PROPERTIES GENERATED ON)
# These ops are compiled again because some of what they call is inline.
list(APPEND files ../harness/ops/arithmetic.cpp ../harness/ops/obstacles.cpp)
set_source_files_properties(${files} PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/planted)
samestep_copy(hunt ${files} ${originals})
# With assertions, a fault that reads an empty optional stops there every time.
target_compile_definitions(hunt_sources PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(hunt_sources PRIVATE -O1 -w)
