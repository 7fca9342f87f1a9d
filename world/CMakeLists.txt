samestep_layer(world PUBLIC samestep::core deps::json deps::fmt)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
samestep_embed(samestep_world ${PROJECT_SOURCE_DIR}/fixtures/town.json town.inc)
