# What the adapters check before a program uses a device.
target_sources(warpstack-runtime PRIVATE AllSettings.cpp UnfitImages.cpp)
