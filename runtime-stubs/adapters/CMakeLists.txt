add_library(warpstack-registry OBJECT Registry.cpp)
target_link_libraries(warpstack-registry PRIVATE warpstack-abi)

add_subdirectory(cudart)
add_subdirectory(libomptarget)
