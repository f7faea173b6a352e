// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Streams over descriptors: read-ahead, pushed-back characters, and the two
// indicators. The caller holds the descriptor's lock. These set errno.
//
// A stream keeps no written bytes of its own. They go straight to the arena or
// to the log, so nothing is left to flush when a kernel ends or traps.
#pragma once

#include "runtime-stubs/device/files/Descriptors.h"

namespace warpstack::device {

constexpr int EndOfFile = -1;

/// Reads more, when nothing is left. False at the end and on an error.
bool refill(Descriptor &file);

inline int peekCharacter(Descriptor &file) {
  return file.next != file.end || refill(file) ? *at<uint8_t>(file.next)
                                               : EndOfFile;
}

int pushBack(Descriptor &file, uint8_t character);
uint64_t readStream(Descriptor &file, void *to, uint64_t count);

/// Leaves the workspace free. False if the stream cannot be written.
bool startWriting(Descriptor &file);
uint64_t writeStream(Descriptor &file, const void *from, uint64_t count);

/// Waits for the logged writes.
int confirmWrites(Descriptor &file);
/// Also gives back what was read ahead.
int flushStream(Descriptor &file);
int seekStream(Descriptor &file, int64_t offset, uint32_t whence);
int64_t tellStream(Descriptor &file);

} // namespace warpstack::device
