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

set(quick_image ${PROJECT_BINARY_DIR}/libexec/warpstack-quick-image/accel/amdgcn-amdhsa)
add_executable(warpstack-gcc-quick-image QuickImage.cpp)
set_target_properties(warpstack-gcc-quick-image PROPERTIES
  OUTPUT_NAME mkoffload RUNTIME_OUTPUT_DIRECTORY ${quick_image})
file(MAKE_DIRECTORY ${quick_image}/host)
foreach(compiler cc1 cc1plus)
  file(CREATE_LINK ../mkoffload ${quick_image}/host/${compiler} SYMBOLIC)
endforeach()
