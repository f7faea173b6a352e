# The sources of the device's C and C++ libraries, for each compiler.
set(common Allocation Containers Fortified Heap Locale NewAndDelete Objects Random
  Signals Trees)
# GCC's targets have the rest from newlib.
set(clang ${common} Characters Complex Exit Flang MoreStrings Strings
  Utilities Words)
list(TRANSFORM clang REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.cpp")
set(WARPSTACK_DEVICE_LIBC_SOURCES ${clang} CACHE INTERNAL "")

# Clang leaves type_info out of device code.
wrap_for_gcc(WARPSTACK_DEVICE_LIBC_SOURCES_FOR_GCC ${common} Classes)
wrap_for_gcc(WARPSTACK_DEVICE_LIBC_SOURCES_FOR_GCC_NVPTX MoreStrings)
