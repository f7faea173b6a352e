// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Locks in device memory.
//
// They are taken in the order descriptor, log, then one port, the arena or the
// spare descriptors, and never held between calls. A second port is only tried
// for. Lanes of a warp take turns at whole calls, so a lock's holder is always
// running, even where lanes move in lockstep.
#pragma once

#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device {

/// Pauses for longer each time.
class Backoff {
public:
  void wait() {
    pause(nanoseconds);
    if (nanoseconds < Longest)
      nanoseconds *= 2;
  }

private:
  static constexpr uint32_t Longest = 1U << 14;
  uint32_t nanoseconds = 64;
};

inline bool tryLock(uint32_t &word) {
  if (pollWord(&word) != 0 || !claimWord(&word))
    return false;
  fenceDevice();
  return true;
}

[[gnu::noinline]] inline void lock(uint32_t &word) {
  for (Backoff backoff; !tryLock(word);)
    backoff.wait();
}

inline void unlock(uint32_t &word) {
  fenceDevice();
  shared(word) = 0;
}

class LockGuard {
public:
  explicit LockGuard(uint32_t &word) : word(word) { lock(word); }
  LockGuard(const LockGuard &) = delete;
  ~LockGuard() { unlock(word); }

private:
  uint32_t &word;
};

/// Runs `body` in one lane of the warp at a time.
template <typename Body>
[[gnu::always_inline]] inline void takeTurns(Body body) {
  LaneMask lanes = activeLanes();
  for (LaneMask left = lanes; left != 0; left &= left - 1) {
    if ((left & -left) == ownLane())
      body();
    endTurn(lanes);
  }
}

} // namespace warpstack::device
