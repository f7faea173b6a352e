foreach(pair clang-nvptx gcc-nvptx)
  add_lit_suite(differential-${pair} differential PARAMS pair=${pair})
endforeach()
