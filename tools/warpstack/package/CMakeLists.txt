# What works on IR, and so is built again for each newer LLVM.
set(ir_sources
  FileTable.cpp
  Guard.cpp
  Input.cpp
  Output.cpp
  ir/Backend.cpp
  ir/CompileCommand.cpp
  ir/DeviceCompiler.cpp
  ir/Modules.cpp
  split/Extractor.cpp
  split/Linking.cpp
  split/Partition.cpp
  split/ReferenceGraph.cpp
  split/SplitCommand.cpp)

target_sources(warpstack PRIVATE
  ${ir_sources}
  LlvmTools.cpp
  host/ClangEntries.cpp
  host/GccImages.cpp
  host/HostFile.cpp
  image/Bitcode.cpp
  image/CodeObject.cpp
  image/Cubin.cpp
  image/Elf.cpp
  image/Fatbin.cpp
  image/Image.cpp
  image/Ptx.cpp
  inspect/Check.cpp
  inspect/Contents.cpp
  inspect/ExtractCommand.cpp
  inspect/InspectCommand.cpp
  inspect/Report.cpp
  pack/Compile.cpp
  pack/HostObject.cpp
  pack/Jobs.cpp
  pack/PackCommand.cpp
  pack/Plan.cpp
  pack/Records.cpp
  pack/Sources.cpp)
target_link_libraries(warpstack PRIVATE warpstack-container Threads::Threads)

set(releases)
foreach(major ${WARPSTACK_LLVM_RELEASES})
  string(APPEND releases "{${major},\"${LLVM_${major}_BIN}\"},")
  # LLVM cannot read a later release's bitcode, so warpstack hands that on.
  if(major GREATER WARPSTACK_TOOLS_LLVM)
    set(tool warpstack-llvm-${major})
    add_executable(${tool} ${ir_sources}
      ../Installation.cpp ../Main.cpp ../Process.cpp)
    target_compile_definitions(${tool} PRIVATE
      WARPSTACK_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${tool} PRIVATE
      warpstack-settings llvm-${major}::library Threads::Threads)
    set_target_properties(${tool} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  endif()
endforeach()
set_source_files_properties(LlvmTools.cpp TARGET_DIRECTORY warpstack
  PROPERTIES COMPILE_DEFINITIONS WARPSTACK_LLVM_RELEASES=${releases})
