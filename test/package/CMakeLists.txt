if(WARPSTACK_LLVM_RELEASES)
  add_lit_suite(package package)
endif()

add_unit_test(package-tests unit/CatalogTest.cpp unit/ContainerTest.cpp)
target_link_libraries(package-tests PRIVATE
  warpstack-catalog warpstack-container)
