# Sources include by path from the project's root, as in "entry-abi/Tag.h".
add_library(warpstack-abi INTERFACE)
target_include_directories(warpstack-abi INTERFACE ${PROJECT_SOURCE_DIR})
