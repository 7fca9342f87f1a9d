samestep_layer(harness PUBLIC samestep::world samestep::oracle samestep::flat samestep::bake PRIVATE deps::xxhash
               TESTS_USE samestep::counting)
samestep_embed(samestep_harness ${CMAKE_CURRENT_SOURCE_DIR}/generate/rarities.json rarities.inc)
set_source_files_properties(sweep/sweep.cpp PROPERTIES COMPILE_DEFINITIONS SAMESTEP_VERSION="${PROJECT_VERSION}")
# mutants/ links other copies in place of these two, so each must be an object of its own.
set_source_files_properties(ops/arithmetic.cpp ops/obstacles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(SAMESTEP_TESTS AND NOT MSVC)
  add_test(NAME incomplete_field_list
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -DSAMESTEP_UNLISTED_MEMBER -I${PROJECT_SOURCE_DIR}
                   ${CMAKE_CURRENT_SOURCE_DIR}/tests/field_list_probe.cpp)
  set_tests_properties(incomplete_field_list PROPERTIES PASS_REGULAR_EXPRESSION "only 2 names" ENVIRONMENT LC_ALL=C)
endif()
