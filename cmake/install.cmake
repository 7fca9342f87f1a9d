# What `cmake --install` gives: the component Program, and the component Library, which is samestep::flat and the two
# layers below it. A game that embeds it gets no oracle, no JSON and no third-party header.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS samestep COMPONENT Program)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/samestep)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/samestep)
foreach(layer IN ITEMS platform core flat)
  set_target_properties(samestep_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS samestep_${layer} EXPORT samestep COMPONENT Library INCLUDES DESTINATION ${headers})
  install(DIRECTORY ${layer} DESTINATION ${headers} COMPONENT Library FILES_MATCHING PATTERN *.hpp
          REGEX "/(tests|bake|counting)$" EXCLUDE)
endforeach()

install(EXPORT samestep NAMESPACE samestep:: FILE samestep-targets.cmake DESTINATION ${config} COMPONENT Library)
write_basic_package_version_file(samestep-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/samestep-config.cmake ${PROJECT_BINARY_DIR}/samestep-config-version.cmake
        DESTINATION ${config} COMPONENT Library)

if(SAMESTEP_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME embedding COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DFLAGS=${CMAKE_CXX_FLAGS} -P ${PROJECT_SOURCE_DIR}/cmake/test_embedding.cmake)
endif()
