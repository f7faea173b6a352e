// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <fstream>
#include <sstream>
#include <string>

/// kernels.c, compiled for a device's vendor.
inline std::string kernelsFor(const std::string &architecture) {
  std::ostringstream bytes;
  bytes << std::ifstream(architecture.starts_with("gfx") ? KERNELS_GCN
                                                         : KERNELS_PTX)
               .rdbuf();
  return bytes.str();
}
