samestep_layer(reports PUBLIC samestep::harness)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
samestep_embed(samestep_reports ${CMAKE_CURRENT_SOURCE_DIR}/page/style.css style.inc)
