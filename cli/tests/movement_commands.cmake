# Runs samestep simulate and samestep drift as a user does. It needs SAMESTEP, SCRIPTS and SCRATCH.

file(REMOVE_RECURSE ${SCRATCH})
file(MAKE_DIRECTORY ${SCRATCH})

# expect(STATUS PATTERN arguments...)
function(expect status pattern)
  execute_process(COMMAND ${SAMESTEP} ${ARGN} WORKING_DIRECTORY ${SCRATCH} RESULT_VARIABLE result OUTPUT_VARIABLE text
                  ERROR_VARIABLE text)
  if(NOT result EQUAL status OR NOT text MATCHES "${pattern}")
    message(SEND_ERROR "samestep ${ARGN}: expected status ${status} and \"${pattern}\", got ${result}:\n${text}")
  endif()
endfunction()

set(door ${SCRIPTS}/door.txt)
expect(0 "{\"tick\":52,[^\n]*\"cell\":\"0xA9B40100\"" simulate ${door})
expect(0 "52 ticks" simulate ${door} -o door.csv --save door.json)
expect(0 "1 recorded case, 0 mismatches" verify door.json --candidate graph)
expect(0 "max drift 0.0000 m" simulate ${door} --recorded door.csv --within 0)
expect(0 "every bit is the same" simulate ${door} --reference graph)
expect(1 "over the limit of 0.09 m" simulate ${door} --versus-set ground=sampled)
expect(1 "\"passes\": false" simulate ${SCRIPTS}/hillside.txt --reference flat@original --json)
expect(0 "within the limit" simulate ${SCRIPTS}/sawtooth.txt --versus-frame 0.1)
expect(2 "would be overwritten" simulate ${door} --recorded door.csv -o ./door.csv)
expect(2 "needs something to drift from" simulate ${door} --within 1)

# A fixture from another world than the built-in one carries its geometry.
expect(0 "" export town -o town.json)
expect(0 "" simulate ${door} --world town.json --candidate flat@openac --save elsewhere.json)
expect(0 "1 recorded case, 0 mismatches" verify elsewhere.json --world random:1)

expect(0 "all +500 +100%" drift --cases 500)
expect(1 "\"different\": [1-9].*mismatches/" drift --candidate flat@original --cases 500 --no-shrink --json)
if(EXISTS ${SCRATCH}/samestep-drift/summary.json)
  message(SEND_ERROR "drift left a summary that would pass for a sweep's")
endif()
expect(2 "no drift" drift --ops arithmetic)
expect(2 "--within" sweep --within 1)
