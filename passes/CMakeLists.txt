set(pass_sources
  CallGraph.cpp
  DeviceLibrary.cpp
  Diagnostics.cpp
  EntrySupport.cpp
  FrameLayout.cpp
  FrameLowering.cpp
  FrameSurvey.cpp
  HostGuard.cpp
  KernelEntry.cpp
  LiveValues.cpp
  MergedCycle.cpp
  Nvptx.cpp
  Plugin.cpp
  Prepare.cpp
  RecursionLoop.cpp
  RecursionPlan.cpp
  ScopedAllocation.cpp
  Signatures.cpp
  SizeArithmetic.cpp
  SmallTeams.cpp
  SoftStack.cpp
  StackNeeds.cpp
  Tags.cpp
  files/FileLibrary.cpp)

# Compiles device code with the Clang of the release that will read it.
function(add_device_bitcode output source major)
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_${major}_BIN}/clang --target=nvptx64-nvidia-cuda
      -nogpulib -std=c++20 -ffreestanding -fno-exceptions -O2 ${ARGN}
      -Wall -Wextra $<$<BOOL:${WARPSTACK_WERROR}>:-Werror>
      -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d
      -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source}
    DEPFILE ${output}.d
    COMMAND_EXPAND_LISTS)
endfunction()

function(add_file_library output major)
  set(parts)
  foreach(source ${WARPSTACK_DEVICE_FILE_SOURCES})
    get_filename_component(name ${source} NAME_WE)
    add_device_bitcode(${output}.${name}.bc ${source} ${major}
      -march=sm_70 --cuda-feature=+ptx63 -fno-unroll-loops)
    list(APPEND parts ${output}.${name}.bc)
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_${major}_BIN}/llvm-link ${parts} -o ${output}
    DEPENDS ${parts})
endfunction()

set(all_bitcode)
set(file_bitcode)
foreach(major ${WARPSTACK_LLVM_RELEASES})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/llvm-${major})
  file(MAKE_DIRECTORY ${folder})
  add_device_bitcode(${folder}/EntrySupport.nvptx.bc
    ${PROJECT_SOURCE_DIR}/runtime-stubs/device/clang/EntrySupport.cpp ${major}
    -march=sm_52)
  list(APPEND all_bitcode ${folder}/EntrySupport.nvptx.bc)
  add_file_library(${folder}/Files.nvptx.bc ${major})
  list(APPEND file_bitcode ${folder}/Files.nvptx.bc)

  add_library(warpstack-passes-${major} MODULE ${pass_sources})
  # Ninja compiles in the build's root, and a relative path lets ccache share
  # objects between build trees.
  if(CMAKE_GENERATOR MATCHES Ninja)
    file(RELATIVE_PATH folder ${CMAKE_BINARY_DIR} ${folder})
  endif()
  target_compile_options(warpstack-passes-${major} PRIVATE -Wa,-I${folder})
  add_library(warpstack-clang-${major} MODULE FrontEnd.cpp)
  set_target_properties(warpstack-passes-${major} PROPERTIES
    OUTPUT_NAME WarpstackPasses)
  set_target_properties(warpstack-clang-${major} PROPERTIES
    OUTPUT_NAME WarpstackClang)
  foreach(plugin warpstack-passes-${major} warpstack-clang-${major})
    target_link_libraries(${plugin} PRIVATE
      warpstack-abi llvm-${major}::headers)
    target_compile_options(${plugin} PRIVATE -fno-exceptions -fno-rtti)
    set_target_properties(${plugin} PROPERTIES PREFIX ""
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpstack/llvm-${major})
  endforeach()
endforeach()

set_source_files_properties(Nvptx.cpp PROPERTIES OBJECT_DEPENDS "${all_bitcode}")
set_source_files_properties(files/FileLibrary.cpp PROPERTIES
  OBJECT_DEPENDS "${file_bitcode}")
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPSTACK_VERSION="${PROJECT_VERSION}")
