// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <fstream>
#include <sstream>
#include <string>

inline std::string kernelsPtx() {
  std::ostringstream text;
  text << std::ifstream(KERNELS_PTX).rdbuf();
  return text.str();
}
