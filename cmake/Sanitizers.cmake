# Instruments the runtime, the daemon, the tools and the fuzz targets. The plugins
# and the simulator keep their flags, so ccache already has their objects.
include_guard(GLOBAL)

set(WARPSTACK_SANITIZE "" CACHE STRING "A list for -fsanitize=")

if(WARPSTACK_SANITIZE MATCHES "^(a)ddress|^(t)hread")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER}
      -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
    OUTPUT_VARIABLE WARPSTACK_SANITIZER_LIBRARY
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  # It looks for the C++ library only as it starts.
  string(APPEND WARPSTACK_SANITIZER_LIBRARY :libstdc++.so.6)
endif()

# Except for fuzzing, compiling costs more than running.
set(sanitizer_options -fsanitize=${WARPSTACK_SANITIZE} -fno-sanitize-recover=all
  -g1 $<IF:$<CXX_COMPILER_ID:Clang>,-O1,-O0>)

# These become part of users' programs, which are not instrumented.
set(never_sanitized "^warpstack-(gcc-.*|cudart-wrappers|driver-name)$")

# These are slow to compile, and are tests or repeat other targets' sources.
set(only_linked "^warpstack-llvm-|-(tests|unit)$")
if(WARPSTACK_SANITIZE STREQUAL thread)
  string(APPEND only_linked "|^fuzz-")
endif()

function(sanitize_folder folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(FILTER targets EXCLUDE REGEX ${never_sanitized})
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "UTILITY|INTERFACE_LIBRARY")
      continue()
    endif()
    target_link_options(${target} PRIVATE -fsanitize=${WARPSTACK_SANITIZE})
    # The tools' sources are slow to compile, and few of them run on threads.
    if(target STREQUAL warpstack AND WARPSTACK_SANITIZE STREQUAL thread)
      get_target_property(sources ${target} SOURCES)
      list(FILTER sources INCLUDE REGEX "/pack/(Compile|Jobs)|/Guard")
      set_property(SOURCE ${sources} TARGET_DIRECTORY ${target}
        APPEND PROPERTY COMPILE_OPTIONS ${sanitizer_options})
    elseif(NOT target MATCHES ${only_linked})
      target_compile_options(${target} PRIVATE ${sanitizer_options})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner ${folders})
    sanitize_folder(${inner})
  endforeach()
endfunction()

# Call it once every target exists.
function(sanitize_project)
  if(NOT WARPSTACK_SANITIZE)
    return()
  endif()
  set(folders runtime-stubs tools)
  if(BUILD_TESTING)
    list(APPEND folders test/files test/fuzz test/package test/runtime)
  endif()
  if(WARPSTACK_SANITIZE MATCHES fuzzer)
    list(APPEND folders simulator)
  endif()
  foreach(folder ${folders})
    sanitize_folder(${PROJECT_SOURCE_DIR}/${folder})
  endforeach()
  # LLVM's library has its own copies of the pass manager's virtual tables.
  file(GLOB with_passes tools/warpstack/package/ir/*.cpp
    tools/warpstack/package/split/*.cpp)
  set_property(SOURCE ${with_passes} TARGET_DIRECTORY warpstack
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=vptr)
  # Device code synchronizes by volatile words and fences, which TSan ignores.
  set_source_files_properties(${WARPSTACK_DEVICE_FILE_SOURCES}
    DIRECTORY runtime-stubs/device/files runtime-stubs/host/files
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endfunction()
