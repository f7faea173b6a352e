# Clang refuses a processor whose number ROCm's device libraries lack, and Debian
# 12's are older than gfx942 and gfx1100. That number is all that they lack: their
# mathematics only asks whether it is below 8000. So `cc` gets a folder of links
# to them, with those numbers added.
set(theirs /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode)
set(ours ${PROJECT_BINARY_DIR}/lib/warpstack/rocm)
file(REMOVE_RECURSE ${ours})
if(NOT WARPSTACK_LLVM_RELEASES OR NOT EXISTS ${theirs}/ocml.bc
    OR EXISTS ${theirs}/oclc_isa_version_942.bc)
  return()
endif()

file(MAKE_DIRECTORY ${ours})
file(GLOB libraries RELATIVE ${theirs} ${theirs}/*.bc)
foreach(library ${libraries})
  file(CREATE_LINK ${theirs}/${library} ${ours}/${library} SYMBOLIC)
endforeach()

# Every Clang reads the oldest one's bitcode.
list(GET WARPSTACK_LLVM_RELEASES 0 oldest)
set(processors 942 1100)
set(numbers 9402 11000)
foreach(processor number IN ZIP_LISTS processors numbers)
  if(NOT EXISTS ${ours}/oclc_isa_version_${processor}.bc)
    execute_process(COMMAND ${LLVM_${oldest}_BIN}/clang
      --target=amdgcn-amd-amdhsa -nogpulib -Xclang -mcode-object-version=none
      -DNUMBER=${number} -c -emit-llvm ${CMAKE_CURRENT_LIST_DIR}/RocmProcessor.c
      -o ${ours}/oclc_isa_version_${processor}.bc
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
