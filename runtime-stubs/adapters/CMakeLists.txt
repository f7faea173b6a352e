add_library(warpstack-registry OBJECT Registry.cpp)
target_link_libraries(warpstack-registry PRIVATE warpstack-abi)

# Every adapter has this, most of them by way of the registry.
add_library(warpstack-bad-settings OBJECT BadSettings.cpp)
target_link_libraries(warpstack-bad-settings PRIVATE warpstack-abi)
target_sources(warpstack-registry INTERFACE
  $<TARGET_OBJECTS:warpstack-bad-settings>)

set(shim_directory warpstack/shims)
# In a folder of their own, so that no search for libgomp's plugins finds them.
set(adapter_directory warpstack/libgomp)
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
set(empty_source ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)

# A library named libDRIVER.so that depends on the real libDRIVER.so.1.
function(add_shim name driver)
  # Linking against an empty library of that name needs no SDK.
  add_library(${name}-driver SHARED ${empty_source})
  set_target_properties(${name}-driver PROPERTIES
    OUTPUT_NAME ${driver} SOVERSION 1)

  add_library(${name} SHARED ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE
    warpstack-registry warpstack-runtime ${name}-driver)
  # The usual build path would lead to the empty library.
  set_target_properties(${name} PROPERTIES
    OUTPUT_NAME ${driver}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${shim_directory}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN/../..")
endfunction()

add_subdirectory(cudart)
add_subdirectory(hsa)
add_subdirectory(libgomp)
add_subdirectory(libomptarget)
