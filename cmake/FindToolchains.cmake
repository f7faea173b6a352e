# Finds the compilers of toolchains.txt.
#
#   WARPSTACK_GCC_RELEASES    those that get a plugin, and for each N:
#     GCC_<N>_CXX               its g++
#     GCC_<N>_HEADERS           its headers for plugins
#     GCC_<N>_TARGETS           nvptx, amdgcn or both
#     GCC_<N>_<target>          that offload compiler's own driver
#     GCC_<N>_AMD_PROCESSORS    those that it has libraries for, its default first
#     GCC_<N>_OUTPUT            the folder of our files for it
#   WARPSTACK_LLVM_RELEASES   those that get a plugin, and for each N:
#     LLVM_<N>_BIN, _LIB        its programs and libraries
#     llvm-<N>::headers         for plugins, which take symbols from their host
#     llvm-<N>::library         for programs
#   WARPSTACK_TOOLS_LLVM      the one that the tools and the simulator use
#   WARPSTACK_PAIRS           each compiler and target, as in gcc-12-nvptx
#   WARPSTACK_TOOLCHAIN_ROWS  the whole table, as C++
#   WARPSTACK_GLIBC_MINOR     36 for glibc 2.36
include_guard(GLOBAL)

set(WARPSTACK_TOOLCHAINS "" CACHE STRING
  "Build for only these compilers of toolchains.txt, each of which must be there")
set(triple_of_nvptx nvptx-none)
set(triple_of_amdgcn amdgcn-amdhsa)

function(ask answer)
  execute_process(COMMAND ${ARGN}
    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

ask(libc getconf GNU_LIBC_VERSION)
string(REGEX REPLACE "^glibc 2\\.([0-9]+).*" "\\1" WARPSTACK_GLIBC_MINOR "${libc}")

# A name with no number may be of any release.
function(is_of_release result program)
  ask(version ${program} ${version_option})
  if(NOT version MATCHES "^${release}(\\.|$)")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

macro(find_gcc)
  set(version_option -dumpversion)
  find_program(GCC_${release}_CXX NAMES g++-${release} g++
    VALIDATOR is_of_release)
  set(GCC_${release}_OUTPUT ${PROJECT_BINARY_DIR}/lib/warpstack/gcc-${release})
  set(needs "its g++, its plugin headers and an offload compiler")
  if(GCC_${release}_CXX)
    ask(GCC_${release}_HEADERS
      ${GCC_${release}_CXX} -print-file-name=plugin/include)
    ask(host ${GCC_${release}_CXX} -dumpmachine)
    file(REAL_PATH ${GCC_${release}_CXX} folder)
    get_filename_component(folder ${folder} DIRECTORY)
  endif()
  if(EXISTS ${GCC_${release}_HEADERS}/gcc-plugin.h)
    foreach(target ${targets})
      set(driver ${host}-accel-${triple_of_${target}}-gcc)
      find_program(GCC_${release}_${target} NAMES ${driver}-${release} ${driver}
        HINTS ${folder} VALIDATOR is_of_release)
      if(GCC_${release}_${target})
        list(APPEND found ${target})
      endif()
    endforeach()
  endif()
  set(GCC_${release}_TARGETS ${found})
endmacro()

macro(find_clang)
  set(version_option --version)
  find_program(LLVM_${release}_CONFIG NAMES llvm-config-${release} llvm-config
    VALIDATOR is_of_release)
  set(needs "that Clang, and the headers of Clang and of LLVM")
  set(include)
  if(LLVM_${release}_CONFIG)
    ask(folders ${LLVM_${release}_CONFIG} --bindir --includedir --libdir)
    string(REPLACE "\n" ";" folders "${folders}")
    list(POP_FRONT folders LLVM_${release}_BIN include LLVM_${release}_LIB)
  endif()
  if(EXISTS ${include}/llvm/IR/Module.h)
    list(APPEND llvm_libraries ${release})
    add_library(llvm-${release}::headers INTERFACE IMPORTED)
    target_include_directories(llvm-${release}::headers INTERFACE ${include})
    add_library(llvm-${release}::library INTERFACE IMPORTED)
    target_link_libraries(llvm-${release}::library INTERFACE
      llvm-${release}::headers ${LLVM_${release}_LIB}/libLLVM.so)
    if(EXISTS ${include}/clang/AST/AST.h AND EXISTS ${LLVM_${release}_BIN}/clang)
      set(found ${targets})
    endif()
  endif()
endmacro()

set(table ${PROJECT_SOURCE_DIR}/toolchains.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^[a-z]")
string(REGEX MATCHALL "[^,; ]+" unmet "${WARPSTACK_TOOLCHAINS}")
foreach(row ${rows})
  string(REGEX MATCHALL "[^ ]+" row "${row}")
  list(POP_FRONT row compiler targets cuda)
  string(REGEX MATCH "^([a-z]+)-(.*)" compiler ${compiler})
  set(family ${CMAKE_MATCH_1})
  set(release ${CMAKE_MATCH_2})
  string(REPLACE "-" 0 CUDA_OF_${family}_${release} ${cuda})
  string(REPLACE "," "|" bits ${targets})
  string(APPEND WARPSTACK_TOOLCHAIN_ROWS
    "{${family}, ${release}, ${bits}, ${CUDA_OF_${family}_${release}}},\n")
  string(REPLACE "," ";" targets ${targets})

  set(found)
  cmake_language(CALL find_${family})
  if(WARPSTACK_TOOLCHAINS AND NOT compiler IN_LIST unmet)
    continue()
  elseif(NOT found)
    message(STATUS "Left out: the plugin for ${compiler}, which needs ${needs}")
    continue()
  endif()
  list(REMOVE_ITEM unmet ${compiler})
  list(APPEND ${family}_releases ${release})
  list(TRANSFORM found PREPEND ${compiler}-)
  list(APPEND WARPSTACK_PAIRS ${found})
endforeach()

if(unmet)
  message(FATAL_ERROR "WARPSTACK_TOOLCHAINS names ${unmet}, which is not "
    "installed or not in toolchains.txt")
elseif(NOT llvm_libraries)
  message(FATAL_ERROR "The tools need the library and headers of an LLVM that "
    "toolchains.txt names; scripts/setup installs them")
endif()
set(WARPSTACK_GCC_RELEASES ${gcc_releases})
set(WARPSTACK_LLVM_RELEASES ${clang_releases})
# The oldest, since later releases can read its bitcode.
list(PREPEND llvm_libraries ${clang_releases})
list(GET llvm_libraries 0 WARPSTACK_TOOLS_LLVM)

function(find_amd_processors result driver)
  ask(start ${driver} -print-file-name=crt0.o)
  ask(header ${LLVM_${WARPSTACK_TOOLS_LLVM}_BIN}/llvm-readelf -h ${start})
  string(REGEX MATCH "gfx[-0-9a-z]+" processors "${header}")
  string(REPLACE gfx803 fiji processors "${processors}")
  get_filename_component(folder ${start} DIRECTORY)
  file(GLOB others RELATIVE ${folder} ${folder}/*/libgomp.a)
  list(TRANSFORM others REPLACE /libgomp.a "")
  set(${result} ${processors} ${others} PARENT_SCOPE)
endfunction()
foreach(release ${gcc_releases})
  if(amdgcn IN_LIST GCC_${release}_TARGETS)
    find_amd_processors(GCC_${release}_AMD_PROCESSORS ${GCC_${release}_amdgcn})
  endif()
endforeach()

# For the scripts, the benchmarks and the demo: the oldest of each, the newest
# Clang and the newest GCC for AMD, under one set of names.
set(links ${PROJECT_BINARY_DIR}/compilers)
file(REMOVE_RECURSE ${links})
file(MAKE_DIRECTORY ${links})
function(name_compiler name path)
  file(WRITE ${links}/${name} "#!/bin/sh\nexec '${path}' \"$@\"\n")
  file(CHMOD ${links}/${name} PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
if(gcc_releases)
  list(GET gcc_releases 0 release)
  foreach(name gcc g++ gfortran)
    string(REGEX REPLACE "g\\+\\+([^/]*)$" "${name}\\1" path ${GCC_${release}_CXX})
    name_compiler(${name} ${path})
  endforeach()
endif()
foreach(release ${gcc_releases})
  if(amdgcn IN_LIST GCC_${release}_TARGETS)
    string(REGEX REPLACE "g\\+\\+([^/]*)$" "gcc\\1" path ${GCC_${release}_CXX})
    name_compiler(amd-gcc ${path})
  endif()
endforeach()
if(clang_releases)
  name_compiler(clang ${LLVM_${WARPSTACK_TOOLS_LLVM}_BIN}/clang)
  name_compiler(clang++ ${LLVM_${WARPSTACK_TOOLS_LLVM}_BIN}/clang++)
  list(GET clang_releases -1 release)
  name_compiler(newest-clang++ ${LLVM_${release}_BIN}/clang++)
endif()
