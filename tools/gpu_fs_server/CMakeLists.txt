add_executable(gpu_fs_server Listener.cpp Main.cpp Server.cpp)
target_link_libraries(gpu_fs_server PRIVATE warpstack-files)
target_compile_definitions(gpu_fs_server PRIVATE
  WARPSTACK_VERSION="${PROJECT_VERSION}")
set_target_properties(gpu_fs_server PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# `warpstack run` checks the settings for files.
target_link_libraries(warpstack PRIVATE warpstack-files)
