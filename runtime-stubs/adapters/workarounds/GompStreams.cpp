// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Part of the library that GCC programs link: lets a target region use a stream
// that is in one of the host's variables.
//
// A region's pointers are looked up among the mapped arrays. libomptarget keeps
// one that it does not find, as OpenMP 5.1 asks, but libgomp may make it null.
// So this stands in front of libgomp, and passes streams by value.
#include "entry-abi/FileService.h"
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/libgomp/Libgomp.h"
#include "runtime-stubs/adapters/workarounds/DefaultDevice.h"
#include "runtime-stubs/host/files/OpenStreams.h"

#include <cstdio>
#include <vector>

namespace {

// From GCC's gomp-constants.h. The high byte of a kind is an alignment.
constexpr unsigned short KindMask = 0x9f;
constexpr unsigned short PointerToLookUp = 15;
/// As for a pointer in `*this`, or one that a lambda has captured.
constexpr unsigned short MemberToLookUp = 0x52;
constexpr unsigned short PassedByValue = 13;

bool isStream(void *pointer) {
  return warpstack::abi::hasStreamMark(reinterpret_cast<uint64_t>(pointer)) ||
         (pointer && warpstack::files::OpenStreams().contains(pointer));
}

/// Whether libgomp would put null in the place of a stream.
bool losesStream(unsigned short kind, void *address) {
  if ((kind & 0xff) == MemberToLookUp)
    return isStream(*static_cast<void **>(address));
  return (kind & KindMask) == PointerToLookUp && isStream(address);
}

} // namespace

extern "C" [[gnu::visibility("default")]] void
GOMP_target_ext(int device, void (*region)(void *), size_t count,
                void **addresses, size_t *sizes, unsigned short *kinds,
                unsigned flags, void **dependences, void **arguments) {
  warpstack::settleDefaultDevice(device);

  static const bool isOn =
      warpstack::workarounds::isOnInRuntime("host-streams");

  // The compiler's own array may be constant, and is shared between threads.
  std::vector<unsigned short> changed;
  for (size_t index = 0; isOn && index < count; ++index) {
    if (!losesStream(kinds[index], addresses[index]))
      continue;
    if (changed.empty())
      changed.assign(kinds, kinds + count);
    changed[index] = PassedByValue;
  }
  WARPSTACK_LIBGOMP(GOMP_target_ext)(device, region, count, addresses, sizes,
                                     changed.empty() ? kinds : changed.data(),
                                     flags, dependences, arguments);
}
