# Also linked into the tools.
add_library(warpstack-container OBJECT Container.cpp)
target_link_libraries(warpstack-container PUBLIC warpstack-abi)
