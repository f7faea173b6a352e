target_sources(warpstack PRIVATE AmdProcessor.cpp GccFlags.cpp)

# Objects that `warpstack cc` links into GCC's offload programs.
add_library(warpstack-gcc-offload-table OBJECT startup/OffloadTable.c)
add_library(warpstack-gcc-quiet-gcn OBJECT startup/QuietGcn.c)

set(objects)
foreach(release ${WARPSTACK_GCC_RELEASES})
  set(startup ${GCC_${release}_OUTPUT}/startup)
  add_custom_command(OUTPUT ${startup}/crtoffloadtable.o ${startup}/quiet-gcn.o
    COMMAND ${CMAKE_COMMAND} -E copy
      $<TARGET_OBJECTS:warpstack-gcc-offload-table> ${startup}/crtoffloadtable.o
    COMMAND ${CMAKE_COMMAND} -E copy
      $<TARGET_OBJECTS:warpstack-gcc-quiet-gcn> ${startup}/quiet-gcn.o
    DEPENDS
      warpstack-gcc-offload-table $<TARGET_OBJECTS:warpstack-gcc-offload-table>
      warpstack-gcc-quiet-gcn $<TARGET_OBJECTS:warpstack-gcc-quiet-gcn>
    VERBATIM)
  list(APPEND objects ${startup}/crtoffloadtable.o ${startup}/quiet-gcn.o)
endforeach()
add_custom_target(warpstack-gcc-startup ALL DEPENDS ${objects})
