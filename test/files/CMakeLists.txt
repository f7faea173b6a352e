add_unit_test(files-unit
  ArenaImageTest.cpp
  ConsoleFormatsTest.cpp
  DifferentialTest.cpp
  ExporterTest.cpp
  HostStreamsTest.cpp
  PrintTest.cpp
  ScanTest.cpp
  ServerTest.cpp
  StandardStreamsTest.cpp
  StoreTest.cpp
  Support.cpp)
target_link_libraries(files-unit PRIVATE
  warpstack-files-on-cpu warpstack-settings)
target_compile_definitions(files-unit PRIVATE
  WARPSTACK_SERVER="$<TARGET_FILE:gpu_fs_server>")
# The formats are made at run time, and compiling costs more than running.
target_compile_options(files-unit PRIVATE -O0 -Wno-format -fno-builtin)
add_dependencies(files-unit gpu_fs_server)
