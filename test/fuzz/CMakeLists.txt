# Each target replays corpus/NAME as a test. In the build that scripts/fuzz
# makes, it is a libFuzzer program instead.
function(add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 target "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz-${name} ${target_SOURCES})
  target_link_libraries(fuzz-${name} PRIVATE warpstack-abi ${target_LIBRARIES})
  if(WARPSTACK_SANITIZE MATCHES fuzzer)
    target_sources(fuzz-${name} PRIVATE LibFuzzer.cpp)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz-${name} PRIVATE fuzz-replay)
    add_test(NAME fuzz-${name}
      COMMAND fuzz-${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endfunction()

add_library(fuzz-replay OBJECT Replay.cpp)
target_link_libraries(fuzz-replay PRIVATE warpstack-abi)

set(package ${PROJECT_SOURCE_DIR}/tools/warpstack/package)
set(llvm llvm-${WARPSTACK_TOOLS_LLVM}::library)

add_fuzz_target(container SOURCES Container.cpp
  LIBRARIES warpstack-catalog warpstack-container)
add_fuzz_target(format SOURCES Format.cpp
  LIBRARIES warpstack-files-on-cpu warpstack-settings)
add_fuzz_target(image
  SOURCES Image.cpp ${package}/Guard.cpp ${package}/Input.cpp
    ${package}/image/CodeObject.cpp ${package}/image/Cubin.cpp
    ${package}/image/Elf.cpp ${package}/image/Fatbin.cpp
    ${package}/image/Image.cpp ${package}/image/Ptx.cpp
  LIBRARIES warpstack-container ${llvm})
add_fuzz_target(request SOURCES Request.cpp LIBRARIES warpstack-files)
add_fuzz_target(settings SOURCES Settings.cpp
  LIBRARIES warpstack-files warpstack-settings)
add_fuzz_target(simulator-ptx SOURCES SimulatorPtx.cpp LIBRARIES gpusim-ptx)
add_fuzz_target(table
  SOURCES Table.cpp ${package}/FileTable.cpp ${package}/Input.cpp
  LIBRARIES ${llvm})
add_fuzz_target(tag SOURCES Tag.cpp LIBRARIES warpstack-runtime)
