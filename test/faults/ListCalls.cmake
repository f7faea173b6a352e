# Writes to OUTPUT a line for Interposer.cpp for each function of LIBRARY.
execute_process(COMMAND ${NM} -D --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T [A-Za-z0-9_]+" names "${symbols}")
list(TRANSFORM names REPLACE " T " "")

# These explain a status, or return something else.
set(cannot_fail "^cuGetError|^hsa_status_string|^hsa_(queue|signal)_\
(add|and|cas|exchange|load|or|silent|store|subtract|wait|xor)")
set(text "")
foreach(name ${names})
  if(name MATCHES ${cannot_fail})
    string(APPEND text "FORWARD(${name})\n")
  else()
    string(APPEND text "INTERCEPT(${name})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${text}")
