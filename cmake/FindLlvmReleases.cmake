# Finds each supported release of LLVM. LLVM's own package allows one release a
# project, so this asks llvm-config instead.
#
#   WARPSTACK_LLVM_RELEASES   the major versions found
#   WARPSTACK_TOOLS_LLVM      the one that the tools link
#   LLVM_<N>_BIN              its programs
#   llvm-<N>::headers         for plugins, which take symbols from their host
#   llvm-<N>::library         for programs
include_guard(GLOBAL)

set(WARPSTACK_LLVM_RELEASES)
foreach(major 19 22)
  find_program(LLVM_${major}_CONFIG llvm-config-${major})
  if(LLVM_${major}_CONFIG)
    execute_process(
      COMMAND ${LLVM_${major}_CONFIG} --bindir --includedir --libdir
      OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(REPLACE "\n" ";" folders "${folders}")
    list(POP_FRONT folders LLVM_${major}_BIN include LLVM_${major}_LIB)
  endif()
  if(NOT LLVM_${major}_CONFIG OR NOT EXISTS ${include}/llvm/IR/Module.h OR
     NOT EXISTS ${include}/clang/AST/AST.h OR
     NOT EXISTS ${LLVM_${major}_BIN}/clang)
    message(STATUS "Left out: the plugins for Clang ${major} (they need "
      "clang-${major}, llvm-${major}-dev and libclang-${major}-dev)")
    continue()
  endif()

  list(APPEND WARPSTACK_LLVM_RELEASES ${major})
  add_library(llvm-${major}::headers INTERFACE IMPORTED)
  target_include_directories(llvm-${major}::headers INTERFACE ${include})
  add_library(llvm-${major}::library INTERFACE IMPORTED)
  target_link_libraries(llvm-${major}::library INTERFACE
    llvm-${major}::headers ${LLVM_${major}_LIB}/libLLVM.so)
endforeach()

if(NOT 19 IN_LIST WARPSTACK_LLVM_RELEASES)
  message(FATAL_ERROR "The tools need LLVM 19; scripts/setup installs it")
endif()
set(WARPSTACK_TOOLS_LLVM 19)
