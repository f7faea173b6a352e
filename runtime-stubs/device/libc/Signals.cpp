// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// signal and raise. No signal reaches a device but those that it raises itself.
#include <stdint.h>

namespace {

using Handler = void (*)(int);
constexpr uint32_t Signals = 65;
constexpr intptr_t Ignored = 1, Refused = -1;

} // namespace

/// Weak, so that linked units share one.
[[gnu::weak]] Handler __warpstack_signal_handlers[Signals];

extern "C" {

Handler __warpstack_signal(uint32_t number, Handler handler) {
  if (number == 0 || number >= Signals)
    return reinterpret_cast<Handler>(Refused);
  Handler before = __warpstack_signal_handlers[number];
  __warpstack_signal_handlers[number] = handler;
  return before;
}

/// What glibc's header makes of `signal` in strict C.
Handler __warpstack___sysv_signal(uint32_t number, Handler handler) {
  return __warpstack_signal(number, handler);
}

int __warpstack_raise(uint32_t number) {
  if (number == 0 || number >= Signals)
    return number ? -1 : 0;
  Handler handler = __warpstack_signal_handlers[number];
  if (!handler)
    __builtin_trap();
  if (reinterpret_cast<intptr_t>(handler) != Ignored)
    handler(static_cast<int>(number));
  return 0;
}

} // extern "C"
