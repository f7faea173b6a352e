add_subdirectory(host)
add_subdirectory(adapters/cudart)
add_subdirectory(adapters/libomptarget)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  include/warpstack/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()

foreach(folder host/package host/files device/files adapters/libgomp device/gcc)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
