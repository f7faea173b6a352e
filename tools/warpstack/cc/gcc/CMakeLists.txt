target_sources(warpstack PRIVATE GccFlags.cpp)
