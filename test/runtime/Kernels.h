// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <fstream>
#include <sstream>
#include <string>

inline std::string readImage(const std::string &name) {
  std::ostringstream bytes;
  bytes << std::ifstream(IMAGE_FOLDER "/" + name).rdbuf();
  return bytes.str();
}

/// kernels.c, compiled for a device.
inline std::string kernelsFor(const std::string &architecture) {
  return readImage(architecture.starts_with("gfx") ? architecture + ".hsaco"
                                                   : "kernels.ptx");
}
