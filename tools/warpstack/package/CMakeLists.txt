target_sources(warpstack PRIVATE
  Guard.cpp
  Input.cpp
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
  inspect/InspectCommand.cpp
  inspect/Report.cpp
  ir/Modules.cpp)
target_link_libraries(warpstack PRIVATE warpstack-container)

set(releases)
foreach(major ${WARPSTACK_LLVM_RELEASES})
  string(APPEND releases "{${major},\"${LLVM_${major}_BIN}\"},")
endforeach()
set_source_files_properties(LlvmTools.cpp TARGET_DIRECTORY warpstack
  PROPERTIES COMPILE_DEFINITIONS WARPSTACK_LLVM_RELEASES=${releases})
