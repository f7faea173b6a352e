# Installation and packages. The build tree already has the installed layout,
# with run paths relative to each file, so both work from any prefix.
include_guard(GLOBAL)
include(CMakePackageConfigHelpers)

set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(package_folder ${PROJECT_BINARY_DIR}/lib/cmake/warpstack)
configure_file(${templates}/warpstackConfig.cmake
  ${package_folder}/warpstackConfig.cmake COPYONLY)
write_basic_package_version_file(${package_folder}/warpstackConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
configure_file(${templates}/warpstack.pc.in
  ${PROJECT_BINARY_DIR}/lib/pkgconfig/warpstack.pc @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/docs/warpstack.1
  ${PROJECT_BINARY_DIR}/share/man/man1/warpstack.1 COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/tools/warpstack/completion.bash
  ${PROJECT_BINARY_DIR}/share/bash-completion/completions/warpstack COPYONLY)

foreach(folder bin include lib libexec share)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    DESTINATION . USE_SOURCE_PERMISSIONS OPTIONAL)
endforeach()
install(FILES README.md LICENSE DESTINATION share/doc/warpstack)
install(DIRECTORY docs examples DESTINATION share/doc/warpstack
  USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The warpstack project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The package suits the release of Debian that it is built on.
string(REGEX MATCH "[0-9]+" libstdcxx ${CMAKE_CXX_COMPILER_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.${WARPSTACK_GLIBC_MINOR}), \
libstdc++6 (>= ${libstdcxx}), libgomp1, libllvm${WARPSTACK_TOOLS_LLVM}")
set(recommended)
foreach(release ${WARPSTACK_GCC_RELEASES})
  foreach(target ${GCC_${release}_TARGETS})
    list(APPEND recommended gcc-${release}-offload-${target})
  endforeach()
endforeach()
foreach(release ${WARPSTACK_LLVM_RELEASES})
  list(APPEND recommended
    clang-${release} clang-tools-${release} lld-${release} libomp-${WARPSTACK_TOOLS_LLVM}-dev)
endforeach()
list(REMOVE_DUPLICATES recommended)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
