function(add_interposer real name)
  set(calls ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(OUTPUT ${calls}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:${real}>
      -DOUTPUT=${calls} -P ${CMAKE_CURRENT_SOURCE_DIR}/ListCalls.cmake
    DEPENDS ${real} ListCalls.cmake)
  add_library(interposer-${name} SHARED Interposer.cpp ${calls})
  target_compile_definitions(interposer-${name} PRIVATE
    CALLS="${calls}" REAL_LIBRARY="$<TARGET_FILE:${real}>")
  target_compile_options(interposer-${name} PRIVATE -O0)
  target_link_libraries(interposer-${name} PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(interposer-${name} PRIVATE LINKER:-z,nodelete)
  set_target_properties(interposer-${name} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION 1)
endfunction()

add_interposer(gpusim-cuda cuda)
add_interposer(gpusim-hsa hsa-runtime64)

add_pair_suites(faults faults .)
