add_pair_suites(plugin gcc "^gcc-.*-nvptx")
add_pair_suites(plugin gcc/amdgcn "^gcc-.*-amdgcn")

if(NOT WARPSTACK_PAIRS MATCHES "gcc-[0-9]+-nvptx")
  return()
endif()
add_executable(gcc-plugin-units units/CallGraphTest.cpp units/LibrariesTest.cpp
  units/MoveTypesTest.cpp units/PtxTest.cpp)
target_link_libraries(gcc-plugin-units PRIVATE
  warpstack-gcc-text GTest::gtest_main GTest::gmock)
foreach(release ${WARPSTACK_GCC_RELEASES})
  if(nvptx IN_LIST GCC_${release}_TARGETS)
    ask(libgcc ${GCC_${release}_nvptx} -print-libgcc-file-name)
    get_filename_component(folder ${libgcc} DIRECTORY)
    add_test(NAME units-gcc-${release} COMMAND gcc-plugin-units)
    set_tests_properties(units-gcc-${release} PROPERTIES
      ENVIRONMENT "LIBRARY_FOLDER=${folder};RELEASE=${release}")
  endif()
endforeach()
