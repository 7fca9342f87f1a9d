# samestep_embed(TARGET FILE OUTPUT) lets TARGET's sources #include "OUTPUT": the text of FILE as a comma-separated
# list of raw string literals. Compilers read those far faster than a list of bytes, and MSVC takes at most 16380
# characters in each. The text must be ASCII, since a piece may end anywhere.
function(samestep_embed target file output)
  set(piece_length 16000)
  file(READ ${file} text)
  string(LENGTH "${text}" length)
  set(pieces "")
  foreach(start RANGE 0 ${length} ${piece_length})
    string(SUBSTRING "${text}" ${start} ${piece_length} piece)
    string(APPEND pieces "R\"embedded(${piece})embedded\",\n")
  endforeach()

  set(path ${CMAKE_CURRENT_BINARY_DIR}/embedded/${output})
  file(WRITE ${path}.new "${pieces}")
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
