# The extension module `samestep._core`. Outside a wheel, the whole package is laid out in this build folder, so that
# PYTHONPATH=build/release/python imports it.

find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python 3.11 or later is needed, with its headers. On Debian or Ubuntu:\n"
                      "  sudo apt-get install python3-dev\n")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 3 CONFIG HINTS ${pybind11_hint})
if(NOT pybind11_FOUND)
  message(FATAL_ERROR "pybind11 3 is not installed:\n  ${Python_EXECUTABLE} -m pip install pybind11\n")
endif()

file(GLOB native CONFIGURE_DEPENDS native/*.cpp)
pybind11_add_module(samestep_python NO_EXTRAS ${native})
target_link_libraries(samestep_python PRIVATE samestep::reports)
target_compile_definitions(samestep_python PRIVATE SAMESTEP_VERSION="${PROJECT_VERSION}")
samestep_warnings(samestep_python)
samestep_unity(samestep_python)
if(NOT MSVC)
  # The work is done in the libraries. Optimizing the bindings further only lengthens the build.
  target_compile_options(samestep_python PRIVATE -O1)
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/samestep)
set_target_properties(samestep_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
add_dependencies(samestep_python samestep)

if(SKBUILD)
  install(TARGETS samestep_python DESTINATION samestep COMPONENT Python)
  return()
endif()

file(GLOB old_links ${package}/*.py ${package}/*.pyi)
file(REMOVE ${old_links} ${package}/py.typed)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS samestep/*.py samestep/*.pyi samestep/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()
