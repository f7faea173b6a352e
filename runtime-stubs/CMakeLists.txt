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
add_subdirectory(device/files)
add_subdirectory(device/gcc)
