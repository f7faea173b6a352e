foreach(pair clang-nvptx clang-amdgcn gcc-nvptx gcc-amdgcn)
  add_lit_suite(differential-${pair} differential PARAMS pair=${pair})
endforeach()
