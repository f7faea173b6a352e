include(${CMAKE_CURRENT_SOURCE_DIR}/FindOffloadGcc.cmake)
if(NOT WARPSTACK_GCC_NVPTX AND NOT WARPSTACK_GCC_AMDGCN)
  return()
endif()

# What works on text and numbers alone.
add_library(warpstack-gcc-text OBJECT
  CallGraph.cpp
  Text.cpp
  nvptx/Archives.cpp
  nvptx/LaneCopies.cpp
  nvptx/Libraries.cpp
  nvptx/MoveTypes.cpp
  nvptx/Ptx.cpp)
target_link_libraries(warpstack-gcc-text PUBLIC warpstack-abi)

add_library(warpstack-gcc-plugin MODULE
  AllocaSizes.cpp
  ArrayLifetimes.cpp
  Capture.cpp
  EmptyClasses.cpp
  Exceptions.cpp
  FortranArrays.cpp
  FortranCalls.cpp
  LaneAddresses.cpp
  LaneChoice.cpp
  LaneTemporaries.cpp
  LaneTrips.cpp
  LaneVariables.cpp
  LargeAlignments.cpp
  Options.cpp
  Plugin.cpp
  Records.cpp
  SimdLoops.cpp
  SiteTable.cpp
  SmallStructures.cpp
  Symbols.cpp
  Teams.cpp
  UnitCalls.cpp
  VariableArguments.cpp
  WholeWarp.cpp
  files/ConsoleCalls.cpp
  files/FileNames.cpp
  files/GcnFiles.cpp
  files/NvptxFiles.cpp
  gcn/Assembly.cpp
  gcn/Checks.cpp
  gcn/Entry.cpp
  gcn/Function.cpp
  gcn/MarkAllocations.cpp
  gcn/Reports.cpp
  gcn/Rewrite.cpp
  gcn/Support.cpp
  gcn/Teams.cpp
  nvptx/Activation.cpp
  nvptx/Calls.cpp
  nvptx/Checks.cpp
  nvptx/ControlFlow.cpp
  nvptx/Entry.cpp
  nvptx/Function.cpp
  nvptx/Lanes.cpp
  nvptx/Recursion.cpp
  nvptx/Rewrite.cpp
  nvptx/Support.cpp
  nvptx/Teams.cpp)
target_include_directories(warpstack-gcc-plugin SYSTEM PRIVATE
  ${WARPSTACK_GCC_PLUGIN_HEADERS})
# GCC has no type information for its classes.
target_compile_options(warpstack-gcc-plugin PRIVATE -fno-rtti)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPSTACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpstack-gcc-plugin PRIVATE warpstack-gcc-text)
# The file's name is the plugin's, as in -fplugin-arg-warpstack-abi=1.
set_target_properties(warpstack-gcc-plugin PROPERTIES
  PREFIX ""
  OUTPUT_NAME warpstack
  LIBRARY_OUTPUT_DIRECTORY ${WARPSTACK_GCC_OUTPUT_DIR})
