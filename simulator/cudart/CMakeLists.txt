add_library(gpusim-cudart SHARED
  Devices.cpp Images.cpp Launches.cpp Memory.cpp Streams.cpp)
target_link_libraries(gpusim-cudart PRIVATE gpusim-cuda)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(gpusim-cudart PRIVATE
  LINKER:--version-script=${exports},-z,nodelete,-Bsymbolic)
set_target_properties(gpusim-cudart PROPERTIES
  OUTPUT_NAME cudart
  SOVERSION 13
  LIBRARY_OUTPUT_DIRECTORY ${GPUSIM_OUTPUT_DIR}
  LINK_DEPENDS ${exports})
