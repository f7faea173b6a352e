// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What differs between the hosts' processors, of the things that device code
// gets from the host's headers. Code that is compiled for a GPU alone is told
// the host by a macro.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

#if defined(__aarch64__) || defined(WARPSTACK_HOST_aarch64)

constexpr uint32_t HostOpenDirectory = 040000;

/// The host's `struct stat`.
struct FileStatus {
  uint64_t device, inode;
  uint32_t mode, links, user, group;
  uint64_t specialDevice, padding;
  int64_t size;
  int32_t blockBytes, morePadding;
  int64_t sectors;
  /// Access, modification and change, in seconds and nanoseconds.
  int64_t times[3][2];
  int32_t reserved[2];
};

#else

constexpr uint32_t HostOpenDirectory = 0200000;

struct FileStatus {
  uint64_t device, inode, links;
  uint32_t mode, user, group, padding;
  uint64_t specialDevice;
  int64_t size, blockBytes, sectors;
  int64_t times[3][2];
  int64_t reserved[3];
};

#endif

} // namespace warpstack::abi
