add_library(warpstack-cudart SHARED Adapter.cpp Binding.cpp Images.cpp)
target_link_libraries(warpstack-cudart PRIVATE
  warpstack-registry warpstack-runtime ${CMAKE_DL_LIBS})
target_link_options(warpstack-cudart PRIVATE LINKER:-z,nodelete)
set_target_properties(warpstack-cudart PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_library(warpstack-cudart-wrappers STATIC Wrappers.cpp)
target_link_libraries(warpstack-cudart-wrappers PRIVATE warpstack-abi)
target_compile_options(warpstack-cudart-wrappers PRIVATE -fno-exceptions)
set_target_properties(warpstack-cudart-wrappers PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A response file with one --wrap for each wrapper.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Wrappers.cpp)
file(STRINGS Wrappers.cpp wrappers REGEX "^WRAP")
list(TRANSFORM wrappers REPLACE "^[^(]*\\(([^,]*, )?((__)?cuda[A-Za-z_]+).*"
  "--wrap=\\2")
list(JOIN wrappers "\n" wrappers)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/warpstack/cudart.wrap
  CONTENT "${wrappers}\n")
