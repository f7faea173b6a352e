foreach(file site.exp warpstack-board.exp warpstack-gpu.exp warpstack-sim.exp)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/warpstack/dejagnu/${file}
    COPYONLY)
endforeach()
