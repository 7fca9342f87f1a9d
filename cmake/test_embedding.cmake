# Installs samestep, builds a copy of examples/embed against nothing but that, and checks where its player ends.

set(work ${BUILD}/embedding)
set(prefix "${work}/installed here")

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${ARGN}:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${work})
foreach(component IN ITEMS Library Program)
  run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --prefix ${prefix} --component ${component})
endforeach()

file(GLOB_RECURSE installed RELATIVE ${prefix} ${prefix}/*)
list(FILTER installed INCLUDE REGEX "oracle|world|bake|harness|json")
if(installed)
  message(FATAL_ERROR "The library must stand without these: ${installed}")
endif()

file(COPY ${CMAKE_CURRENT_LIST_DIR}/../examples/embed DESTINATION ${work})
run(${CMAKE_COMMAND} -S ${work}/embed -B ${work}/build -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_BUILD_TYPE=${CONFIG} -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS}
    -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${work}>)
run(${CMAKE_COMMAND} --build ${work}/build --config ${CONFIG})

run(${prefix}/bin/samestep bake town -o ${work}/town.pack)
run(${work}/walk_through_door ${work}/town.pack)

# The slab's near face is at y = 6.195 and the player's radius is 0.48. The room behind it is 0xA9B40100.
if(NOT output MATCHES "door shut: cell 0xA9B40021 at 105\\.34 5\\.(6[4-9]|7[01]) 94\\.0"
   OR NOT output MATCHES "door open: cell 0xA9B40100 at 105\\.[67][0-9] 9\\.[5-7][0-9] 94\\.0")
  message(FATAL_ERROR "The player should stop at the shut door, then walk 4 m on into the room:\n${output}")
endif()
message("${output}")
