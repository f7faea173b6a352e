add_shim(warpstack-hsa-shim hsa-runtime64
  Executables.cpp ProxyQueue.cpp Queues.cpp Shim.cpp ../workarounds/Ending.cpp
  ../workarounds/FailedCopies.cpp ../workarounds/MissingGpu.cpp
  ../workarounds/StagedCopies.cpp ../workarounds/UnsignalledCopies.cpp)
target_link_libraries(warpstack-hsa-shim PRIVATE Threads::Threads)
target_link_options(warpstack-hsa-shim PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(warpstack-gomp-gcn-adapter SHARED
  ../libgomp/Forward.cpp ../workarounds/SeveralImages.cpp)
target_link_libraries(warpstack-gomp-gcn-adapter PRIVATE
  warpstack-abi gomp ${CMAKE_DL_LIBS})
set_target_properties(warpstack-gomp-gcn-adapter PROPERTIES
  OUTPUT_NAME gomp-plugin-gcn
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${adapter_directory})

add_library(warpstack-gomp-gcn SHARED GompLoader.cpp)
target_compile_definitions(warpstack-gomp-gcn PRIVATE
  WARPSTACK_HSA_SHIM="${shim_directory}/libhsa-runtime64.so"
  WARPSTACK_ADAPTER="${adapter_directory}/libgomp-plugin-gcn.so.1")
target_link_libraries(warpstack-gomp-gcn PRIVATE warpstack-abi ${CMAKE_DL_LIBS})
# Otherwise the linker reads libstdc++ for each C program, which is slow.
target_link_options(warpstack-gomp-gcn PRIVATE
  -static-libstdc++ LINKER:--exclude-libs,ALL)
add_dependencies(warpstack-gomp-gcn
  warpstack-gomp-gcn-adapter warpstack-hsa-shim)
set_target_properties(warpstack-gomp-gcn PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
