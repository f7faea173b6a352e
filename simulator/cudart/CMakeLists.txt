add_library(gpusim-cudart SHARED
  Devices.cpp Images.cpp Launches.cpp Memory.cpp Streams.cpp)
target_link_libraries(gpusim-cudart PRIVATE gpusim-cuda)
gpusim_stand_in(gpusim-cudart cudart 13 Exports.map)
