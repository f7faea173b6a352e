add_lit_suite(gcc gcc PARAMS pair=gcc-nvptx)
add_lit_suite(gcc-amdgcn gcc/amdgcn PARAMS pair=gcc-amdgcn)
foreach(pair gcc-nvptx gcc-amdgcn)
  add_lit_suite(execution-${pair} execution PARAMS pair=${pair})
endforeach()

if(TARGET warpstack-gcc-device-nvptx)
  execute_process(
    COMMAND ${WARPSTACK_GCC_NVPTX_DRIVER} -print-prog-name=lto1
    OUTPUT_VARIABLE compiler OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(compiler_folder ${compiler} DIRECTORY)
  add_unit_test(gcc-plugin-units
    units/CallGraphTest.cpp units/LibrariesTest.cpp units/MoveTypesTest.cpp
    units/PtxTest.cpp)
  target_compile_definitions(gcc-plugin-units PRIVATE
    COMPILER_FOLDER="${compiler_folder}")
  target_link_libraries(gcc-plugin-units PRIVATE warpstack-gcc-text)
endif()
