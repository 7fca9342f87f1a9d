cmake_minimum_required(VERSION 3.25)
project(samestep VERSION 0.1.0 LANGUAGES CXX)

option(SAMESTEP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SAMESTEP_PYTHON "Build the Python extension module" OFF)
option(SAMESTEP_FUZZ "Link the fuzzer, for which the fuzz preset has the flags" OFF)
option(SAMESTEP_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A build from nothing is quickest with many files to a unit. With ccache, a rebuild is quickest file by file.
find_program(SAMESTEP_CCACHE ccache)
if(SAMESTEP_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${SAMESTEP_CCACHE})
endif()
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" uncached)
option(SAMESTEP_UNITY "Compile the files of a layer together" ${uncached})

if(SKBUILD)
  # In a wheel, the program itself is the `samestep` command.
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
if(WIN32)
  include(cmake/windows.cmake)
endif()

if(SAMESTEP_TESTS)
  enable_testing()
  add_subdirectory(testing)
endif()

# A layer includes only the layers before it.
add_subdirectory(platform)
add_subdirectory(core)
add_subdirectory(world)
add_subdirectory(oracle)
add_subdirectory(flat)
add_subdirectory(flat/bake)
add_subdirectory(harness)
add_subdirectory(reports)
add_subdirectory(cli)
if(SAMESTEP_TESTS AND NOT WIN32)
  add_subdirectory(mutants)
  add_subdirectory(fuzz)
endif()

if(SAMESTEP_TESTS)
  add_subdirectory(examples/c_plugin)
  add_subdirectory(examples/flat_plugin)
  add_subdirectory(cli/tests/bad_candidates)
endif()

include(cmake/install.cmake)

if(SAMESTEP_PYTHON)
  add_subdirectory(python)
endif()
