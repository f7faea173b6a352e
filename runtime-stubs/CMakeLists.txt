add_subdirectory(host)
add_subdirectory(adapters)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  include/warpstack/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()

add_subdirectory(host/package)
add_subdirectory(host/startup)
add_subdirectory(host/files)

# GCC compiles for a device only what is under `declare target`. Sets the cached
# `variable` to sources that put these, of the current folder, under it.
function(wrap_for_gcc variable)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(wrapped)
  foreach(name ${ARGN})
    file(CONFIGURE OUTPUT gcc/${name}.cpp CONTENT [[
#pragma omp declare target
#include "${folder}/${name}.cpp"
#pragma omp end declare target
]])
    list(APPEND wrapped ${CMAKE_CURRENT_BINARY_DIR}/gcc/${name}.cpp)
  endforeach()
  set(${variable} ${wrapped} CACHE INTERNAL "")
endfunction()

add_subdirectory(device/files)
add_subdirectory(device/libc)
add_subdirectory(device/gcc)
