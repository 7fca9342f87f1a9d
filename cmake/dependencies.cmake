# Third-party libraries, all used header-only so that wheels and cross-builds link nothing more. Each is taken from the
# system, or else downloaded at a pinned hash.

option(SAMESTEP_DOWNLOAD "Download the libraries that the system lacks" ON)

find_package(Threads REQUIRED)

# Unpacks the archive at `url` into `folder`, unless that is there already. Leaves no folder if the download fails.
function(samestep_download url sha256 folder)
  if(EXISTS ${folder} OR NOT SAMESTEP_DOWNLOAD)
    return()
  endif()
  message(STATUS "Downloading ${url}")
  file(DOWNLOAD ${url} ${folder}.archive STATUS status INACTIVITY_TIMEOUT 20 TLS_VERIFY ON)
  list(GET status 0 failed)
  if(NOT failed)
    file(SHA256 ${folder}.archive found)
    if(found STREQUAL sha256)
      file(ARCHIVE_EXTRACT INPUT ${folder}.archive DESTINATION ${folder}.unpacked)
      file(GLOB top ${folder}.unpacked/*)
      file(RENAME ${top} ${folder})
    else()
      message(WARNING "${url} has the SHA-256 ${found}, not ${sha256}")
    endif()
  endif()
  file(REMOVE_RECURSE ${folder}.archive ${folder}.unpacked)
endfunction()

# Makes the target deps::NAME. INCLUDE is the folder of the archive below which HEADER lies.
function(samestep_header_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;PACKAGE;URL;SHA256;INCLUDE" "DEFINES")
  find_path(SAMESTEP_${name}_INCLUDE_DIR ${arg_HEADER})
  set(include_dir ${SAMESTEP_${name}_INCLUDE_DIR})
  if(NOT include_dir)
    samestep_download(${arg_URL} ${arg_SHA256} ${PROJECT_BINARY_DIR}/deps/${name})
    set(include_dir ${PROJECT_BINARY_DIR}/deps/${name}/${arg_INCLUDE})
  endif()
  if(NOT EXISTS ${include_dir}/${arg_HEADER})
    message(FATAL_ERROR "${arg_HEADER} is not installed and could not be downloaded. On Debian or Ubuntu:\n"
                        "  sudo apt-get install ${arg_PACKAGE}\n")
  endif()
  add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::${name} INTERFACE ${include_dir})
  target_compile_definitions(deps::${name} INTERFACE ${arg_DEFINES})
endfunction()

samestep_header_library(json HEADER nlohmann/json.hpp PACKAGE nlohmann-json3-dev INCLUDE include
  URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  SHA256 4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
samestep_header_library(fmt HEADER fmt/format.h PACKAGE libfmt-dev INCLUDE include
  URL https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
  SHA256 8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
samestep_header_library(xxhash HEADER xxhash.h PACKAGE libxxhash-dev INCLUDE . DEFINES XXH_INLINE_ALL
  URL https://github.com/Cyan4973/xxHash/archive/v0.8.3.tar.gz
  SHA256 aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
samestep_header_library(xsimd HEADER xsimd/xsimd.hpp PACKAGE libxsimd-dev INCLUDE include
  URL https://github.com/xtensor-stack/xsimd/archive/14.2.0.tar.gz
  SHA256 21e841ab684b05331e81e7f782431753a029ef7b7d9d6d3ddab837e7782a40ee)
samestep_header_library(cli11 HEADER CLI/CLI.hpp PACKAGE libcli11-dev INCLUDE include
  URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
  SHA256 46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
if(SAMESTEP_TESTS)
  samestep_header_library(doctest HEADER doctest/doctest.h PACKAGE doctest-dev INCLUDE .
    DEFINES DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    URL https://github.com/onqtam/doctest/archive/v2.5.2.zip
    SHA256 988fd276cd1c2786790776cd8d9715766d21b45718256bff123a30379a6352a7)
endif()
