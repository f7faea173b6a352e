// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parts of a cubin that the simulator uses: its PTX, and what ptxas and
// nvlink have recorded about each function.
#pragma once

#include "ptx/Blob.h"

namespace gpusim::ptx {

class Program;

inline bool runsOn(unsigned built, unsigned device) {
  return built / 10 == device / 10 && built <= device;
}

/// Throws ImageError.
void addCubin(Image &image, Blob file, unsigned device);

/// What a link gives: a cubin with all of the above, and no machine code.
std::string writeCubin(const Program &program, unsigned architecture);

/// The text that such a link was given as PTX, whose frames are only estimates.
constexpr char unassembledSection[] = ".nv_debug_ptx_txt.unassembled";

/// A record of .nv.info is a format, an attribute and 16 bits. In this format,
/// those bits give the length of a payload.
constexpr uint8_t sizedFormat = 4;

enum InfoAttribute : uint8_t {
  FrameSize = 0x11,
  /// Of a kernel with all that it calls.
  LeastStackSize = 0x12,
  ParameterPlace = 0x17,
  RegisterCount = 0x2f,
};
constexpr uint32_t unknownStackSize = UINT32_MAX;

} // namespace gpusim::ptx
