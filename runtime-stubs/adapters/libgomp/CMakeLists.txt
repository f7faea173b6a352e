add_library(warpstack-gomp-adapter SHARED
  Adapter.cpp
  Discovery.cpp
  Forward.cpp
  NvptxForward.cpp
  OffloadDevice.cpp
  ReverseOffload.cpp
  StockPlugin.cpp
  Teams.cpp
  ../workarounds/Ending.cpp
  ../workarounds/UnloadedControls.cpp)
target_link_libraries(warpstack-gomp-adapter PRIVATE
  warpstack-registry warpstack-runtime gomp Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(warpstack-gomp-adapter PROPERTIES
  OUTPUT_NAME gomp-plugin-nvptx
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${adapter_directory})

add_library(warpstack-gomp SHARED Loader.cpp
  ../workarounds/DefaultDevice.cpp ../workarounds/GompStreams.cpp)
target_compile_definitions(warpstack-gomp PRIVATE
  WARPSTACK_ADAPTER="${adapter_directory}/libgomp-plugin-nvptx.so.1")
target_link_libraries(warpstack-gomp PRIVATE warpstack-abi ${CMAKE_DL_LIBS})
# Otherwise the linker reads libstdc++ for each C program, which is slow.
target_link_options(warpstack-gomp PRIVATE
  -static-libstdc++ LINKER:--exclude-libs,ALL)
add_dependencies(warpstack-gomp warpstack-gomp-adapter)
set_target_properties(warpstack-gomp PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
