# How a folder becomes a library with its tests.

function(samestep_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /Zc:preprocessor /utf-8)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                             $<$<BOOL:${SAMESTEP_WERROR}>:-Werror>)
  endif()
endfunction()

# Most of a file's compile time goes into the standard headers, which a unit of many files reads once. So no two files
# of a target may give one private name to two things. `make lint` checks that.
#
# With ONE_UNIT all of the target is a single unit, whatever SAMESTEP_UNITY says.
function(samestep_unity target)
  if("ONE_UNIT" IN_LIST ARGN)
    set(files_per_unit 0)
  elseif(SAMESTEP_UNITY)
    set(files_per_unit 48)
  else()
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${files_per_unit})
  # GCC takes every included file for a header, in which a member of a private type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# A move is hundreds of calls to small functions. By default GCC leaves many of them as calls, and guesses that the
# kernels are the plain ones, which together costs a tenth more instructions.
function(samestep_inline_more target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE --param=max-inline-insns-auto=150 --param=max-inline-insns-single=400
                           --param=inline-unit-growth=300 --param=large-function-growth=400
                           --param=large-stack-frame=20000 -fno-devirtualize-speculatively)
  endif()
endfunction()

# samestep_layer(NAME [ONE_UNIT] [PUBLIC targets] [PRIVATE targets] [TESTS_USE targets] [EXCLUDE folders])
#
# Makes the library samestep::NAME from the sources below the current folder, and the test program NAME_tests from
# those in its tests/ folder. EXCLUDE names subfolders that are targets of their own. ONE_UNIT is for a library whose
# speed depends on inlining across its files.
function(samestep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ONE_UNIT" "" "PUBLIC;PRIVATE;TESTS_USE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(folder IN LISTS arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "^tests/")
  list(FILTER sources EXCLUDE REGEX "^tests/")

  add_library(samestep_${name} STATIC ${sources})
  add_library(samestep::${name} ALIAS samestep_${name})
  target_include_directories(samestep_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(samestep_${name} PUBLIC cxx_std_20)
  target_link_libraries(samestep_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  samestep_warnings(samestep_${name})
  if(arg_ONE_UNIT)
    samestep_unity(samestep_${name} ONE_UNIT)
    samestep_inline_more(samestep_${name})
  else()
    samestep_unity(samestep_${name})
  endif()

  if(SAMESTEP_TESTS AND tests)
    add_executable(${name}_tests ${tests})
    target_link_libraries(${name}_tests PRIVATE samestep_${name} samestep_testing ${arg_PRIVATE} ${arg_TESTS_USE})
    samestep_warnings(${name}_tests)
    samestep_unity(${name}_tests)
    if(NOT MSVC)
      # Test bodies are long and run once: optimizing them would take longer than running them.
      target_compile_options(${name}_tests PRIVATE -O0)
    endif()
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endfunction()
