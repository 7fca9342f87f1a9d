# Third-party libraries, all used header-only so that wheels and cross-builds link nothing more.

find_package(Threads REQUIRED)

# samestep_header_library(NAME HEADER file PACKAGE debian-package [DEFINES ...]) makes the target deps::NAME.
function(samestep_header_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE" "DEFINES")
  find_path(SAMESTEP_${name}_INCLUDE_DIR ${arg_HEADER})
  if(NOT SAMESTEP_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${arg_HEADER} is missing. On Debian or Ubuntu: sudo apt-get install ${arg_PACKAGE}")
  endif()
  add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::${name} INTERFACE ${SAMESTEP_${name}_INCLUDE_DIR})
  target_compile_definitions(deps::${name} INTERFACE ${arg_DEFINES})
endfunction()

samestep_header_library(json HEADER nlohmann/json.hpp PACKAGE nlohmann-json3-dev)
samestep_header_library(fmt HEADER fmt/format.h PACKAGE libfmt-dev)
samestep_header_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev DEFINES XXH_INLINE_ALL)
samestep_header_library(cli11 HEADER CLI/CLI.hpp PACKAGE libcli11-dev)
if(SAMESTEP_TESTS)
  samestep_header_library(doctest HEADER doctest/doctest.h PACKAGE doctest-dev DEFINES DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
endif()
