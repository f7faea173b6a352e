# Also linked into the tools.
add_library(warpstack-container OBJECT Architecture.cpp Container.cpp)
target_link_libraries(warpstack-container PUBLIC warpstack-abi)

# Needs no driver, so the unit tests link it alone.
add_library(warpstack-catalog OBJECT Catalog.cpp)
target_link_libraries(warpstack-catalog PUBLIC warpstack-abi)

target_sources(warpstack-runtime PRIVATE Loader.cpp PackageApi.cpp)
target_link_libraries(warpstack-runtime PRIVATE
  warpstack-catalog warpstack-container)
