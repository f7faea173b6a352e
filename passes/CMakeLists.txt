set(pass_sources
  Pipeline.cpp
  Plugin.cpp
  SoftStack.cpp
  control/ComputedGotos.cpp
  control/Jumps.cpp
  control/StaticGuards.cpp
  entries/BlockLimits.cpp
  entries/ConstructorKernel.cpp
  entries/EntrySupport.cpp
  entries/HostGuard.cpp
  entries/KernelEntry.cpp
  entries/PooledEntries.cpp
  entries/SharedParts.cpp
  entries/Tags.cpp
  frames/CallChains.cpp
  frames/Canaries.cpp
  frames/Checks.cpp
  frames/FrameLayout.cpp
  frames/FrameLowering.cpp
  frames/FrameSurvey.cpp
  frames/GenericCallees.cpp
  frames/Interleaving.cpp
  frames/LocalCasts.cpp
  frames/Prepare.cpp
  frames/PrivatePointers.cpp
  frames/ScopedAllocation.cpp
  frames/StackNeeds.cpp
  libraries/CLibrary.cpp
  libraries/DeviceLibrary.cpp
  libraries/DriverConsole.cpp
  libraries/FileLibrary.cpp
  libraries/Flang.cpp
  libraries/Heap.cpp
  programs/EmptyAssembly.cpp
  programs/LargePrograms.cpp
  programs/LongDoubles.cpp
  programs/Main.cpp
  programs/PackedVariables.cpp
  programs/Reach.cpp
  recursion/BaseCases.cpp
  recursion/ByValue.cpp
  recursion/MergedCycle.cpp
  recursion/PointerCycles.cpp
  recursion/RecursionLoop.cpp
  recursion/RecursionPlan.cpp
  support/CallGraph.cpp
  support/Diagnostics.cpp
  support/LiveValues.cpp
  support/Signatures.cpp
  support/SizeArithmetic.cpp
  support/Trace.cpp
  support/WholeProgram.cpp
  targets/Amdgcn.cpp
  targets/Nvptx.cpp
  targets/Target.cpp
  workarounds/ArgumentMemory.cpp
  workarounds/AtomicOrders.cpp
  workarounds/CallsAfterTraps.cpp
  workarounds/CopiedStructures.cpp
  workarounds/Dispatcher.cpp
  workarounds/DynamicSchedules.cpp
  workarounds/FirstPrivate.cpp
  workarounds/GroupNull.cpp
  workarounds/GuardedStores.cpp
  workarounds/HalfRegisters.cpp
  workarounds/HoistedValues.cpp
  workarounds/ImpossibleCalls.cpp
  workarounds/KernelEnds.cpp
  workarounds/LaneTurns.cpp
  workarounds/LocalAtomics.cpp
  workarounds/Locks.cpp
  workarounds/LoopShape.cpp
  workarounds/MovedAllocations.cpp
  workarounds/NarrowDivisions.cpp
  workarounds/NowaitCopies.cpp
  workarounds/OpenMpOptimizer.cpp
  workarounds/OpenMpRuntime.cpp
  workarounds/Options.cpp
  workarounds/OrphanedFunctions.cpp
  workarounds/PartialTeams.cpp
  workarounds/RecursiveFunctions.cpp
  workarounds/RecursiveRegions.cpp
  workarounds/RegionNames.cpp
  workarounds/RegisterAllocation.cpp
  workarounds/ReplacedVariables.cpp
  workarounds/SerialRegions.cpp
  workarounds/SmallTeams.cpp
  workarounds/StaleAnnotations.cpp
  workarounds/StoreForwarding.cpp
  workarounds/StrayLocations.cpp
  workarounds/Tasks.cpp
  workarounds/UnplacedVariables.cpp
  workarounds/UnreadStructures.cpp
  workarounds/VariableAliases.cpp
  workarounds/VariableReductions.cpp
  workarounds/VectorCasts.cpp
  workarounds/WideConversions.cpp
  workarounds/WriteBacks.cpp)

# The plugin gives the code the user's processor, so these are only the oldest
# that have the builtins.
set(device_flags_nvptx
  --target=nvptx64-nvidia-cuda -march=sm_70 --cuda-feature=+ptx63)
set(device_flags_amdgcn --target=amdgcn-amd-amdhsa -mcpu=gfx900
  -fvisibility=protected -Xclang -mcode-object-version=none)
set(device_folder ${PROJECT_SOURCE_DIR}/runtime-stubs/device)
set(file_sources_amdgcn ${device_folder}/files/platform/ClangAmdgcn.cpp)

# Compiles device code with the Clang of the release that will read it.
function(add_device_bitcode output source major target)
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_${major}_BIN}/clang ${device_flags_${target}}
      -nogpulib -std=c++20 -ffreestanding -fno-exceptions -O2 ${ARGN}
      -Wall -Wextra $<$<BOOL:${WARPSTACK_WERROR}>:-Werror>
      -DWARPSTACK_HOST_${CMAKE_SYSTEM_PROCESSOR}
      -DWARPSTACK_GLIBC_MINOR=${WARPSTACK_GLIBC_MINOR}
      -I ${PROJECT_SOURCE_DIR} -MD -MF ${output}.d
      -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source}
    DEPFILE ${output}.d
    COMMAND_EXPAND_LISTS)
endfunction()

# The formats once more, private to a printf that needs no file service.
function(add_console_printf output major)
  set(parts)
  foreach(source platform/ClangConsole Bytes Decimal Output Print PrintFloat)
    get_filename_component(name ${source} NAME)
    add_device_bitcode(${output}.${name}.bc ${device_folder}/files/${source}.cpp
      ${major} nvptx -fno-unroll-loops -DWARPSTACK_FILES_ON_CONSOLE)
    list(APPEND parts ${output}.${name}.bc)
  endforeach()
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_${major}_BIN}/llvm-link ${parts} -o ${output}
    COMMAND ${LLVM_${major}_BIN}/opt -passes=internalize,globaldce
      -internalize-public-api-list=__warpstack_vprintf ${output} -o ${output}
    DEPENDS ${parts})
endfunction()

function(add_file_library output major target)
  set(parts)
  if(target STREQUAL nvptx)
    add_console_printf(${output}.console.bc ${major})
    set(parts ${output}.console.bc)
  endif()
  foreach(source ${WARPSTACK_DEVICE_FILE_SOURCES} ${file_sources_${target}}
      ${WARPSTACK_DEVICE_LIBC_SOURCES} ${device_folder}/clang/FlangCalls.cpp)
    get_filename_component(name ${source} NAME_WE)
    add_device_bitcode(${output}.${name}.bc ${source} ${major} ${target}
      -fno-unroll-loops)
    list(APPEND parts ${output}.${name}.bc)
  endforeach()
  add_device_bitcode(${output}.Sections.bc ${device_folder}/clang/Sections.cpp
    ${major} ${target} -fno-unroll-loops -fwrapv)
  list(APPEND parts ${output}.Sections.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_${major}_BIN}/llvm-link ${parts} -o ${output}
    DEPENDS ${parts})
endfunction()

foreach(major ${WARPSTACK_LLVM_RELEASES})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/llvm-${major})
  file(MAKE_DIRECTORY ${folder})
  foreach(target nvptx amdgcn)
    add_device_bitcode(${folder}/EntrySupport.${target}.bc
      ${device_folder}/clang/EntrySupport.cpp ${major} ${target}
      -fno-unroll-loops)
    foreach(name Locks Regions Schedules Tasks)
      add_device_bitcode(${folder}/${name}.${target}.bc
        ${device_folder}/clang/${name}.cpp ${major} ${target}
        -fconvergent-functions -fno-unroll-loops)
      list(APPEND bitcode_${target} ${folder}/${name}.${target}.bc)
    endforeach()
    add_file_library(${folder}/Files.${target}.bc ${major} ${target})
    list(APPEND bitcode_${target}
      ${folder}/EntrySupport.${target}.bc ${folder}/Files.${target}.bc)
  endforeach()

  add_library(warpstack-passes-${major} MODULE ${pass_sources})
  precompile_headers(warpstack-passes-${major} Precompiled.h)
  # Ninja compiles in the build's root, and a relative path lets ccache share
  # objects between build trees.
  if(CMAKE_GENERATOR MATCHES Ninja)
    file(RELATIVE_PATH folder ${CMAKE_BINARY_DIR} ${folder})
  endif()
  target_compile_options(warpstack-passes-${major} PRIVATE -Wa,-I${folder})
  add_library(warpstack-clang-${major} MODULE
    clang/Constants.cpp clang/CudaCLibrary.cpp clang/CudaCxxLibrary.cpp
    clang/FrontEnd.cpp clang/OnDevice.cpp clang/Reductions.cpp
    clang/Syntax.cpp clang/Throws.cpp clang/VariableUses.cpp)
  precompile_headers(warpstack-clang-${major} clang/Syntax.h)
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

set_source_files_properties(targets/Amdgcn.cpp PROPERTIES
  OBJECT_DEPENDS "${bitcode_amdgcn}")
set_source_files_properties(targets/Nvptx.cpp PROPERTIES
  OBJECT_DEPENDS "${bitcode_nvptx}")
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPSTACK_VERSION="${PROJECT_VERSION}")
