add_executable(files-throughput EXCLUDE_FROM_ALL Throughput.cpp)
target_link_libraries(files-throughput PRIVATE
  warpstack-files-on-cpu warpstack-settings)

find_program(PYTHON python3)
add_custom_target(bench-files
  COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${PROJECT_BINARY_DIR}
  DEPENDS files-throughput gpu_fs_server
  USES_TERMINAL)
