# How a folder becomes a library with its tests.

function(samestep_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /Zc:preprocessor /utf-8)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                             $<$<BOOL:${SAMESTEP_WERROR}>:-Werror>)
  endif()
endfunction()

# samestep_layer(NAME [PUBLIC targets] [PRIVATE targets] [TESTS_USE targets] [EXCLUDE folders])
#
# Makes the library samestep::NAME from the sources below the current folder, and the test program NAME_tests from
# those in its tests/ folder. EXCLUDE names subfolders that are targets of their own.
function(samestep_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;TESTS_USE;EXCLUDE")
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
  if(SAMESTEP_PRECOMPILE)
    target_precompile_headers(samestep_${name} PRIVATE <algorithm> <array> <cmath> <filesystem> <functional> <map>
                              <memory> <mutex> <optional> <set> <span> <string> <variant> <vector>)
  endif()

  if(SAMESTEP_TESTS AND tests)
    add_executable(${name}_tests ${tests})
    target_link_libraries(${name}_tests PRIVATE samestep_${name} samestep_testing ${arg_PRIVATE} ${arg_TESTS_USE})
    samestep_warnings(${name}_tests)
    if(NOT MSVC)
      # Test bodies are long and run once: optimizing them would take longer than running them.
      target_compile_options(${name}_tests PRIVATE -O0)
    endif()
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endfunction()
