foreach(target nvptx amdgcn)
  add_lit_suite(upstream-gcc-12-${target} upstream PARAMS pair=gcc-${target})
  foreach(major 19 22)
    add_lit_suite(upstream-llvm-${major}-${target} upstream
      PARAMS pair=clang-${target} llvm=${major})
  endforeach()
endforeach()
