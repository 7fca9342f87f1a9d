samestep_layer(world PUBLIC samestep::core deps::json deps::fmt)
set_source_files_properties(format.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
samestep_embed(samestep_world ${PROJECT_SOURCE_DIR}/fixtures/town.json town.inc)
