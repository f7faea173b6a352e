// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The routines of entry-abi/Sections.h.
#include "entry-abi/Sections.h"

using warpstack::abi::Reducer;
using warpstack::abi::SectionHeader;

namespace {

template <typename Item>
constexpr Item largest() {
  if constexpr (__is_floating_point(Item))
    return sizeof(Item) == sizeof(float) ? __FLT_MAX__ : __DBL_MAX__;
  else
    return static_cast<Item>(UINT64_MAX >>
                             (64 - 8 * sizeof(Item) + __is_signed(Item)));
}

template <typename Item>
Item identityOf(Reducer reducer) {
  switch (reducer) {
  case Reducer::Multiply:
  case Reducer::And:
    return 1;
  case Reducer::BitAnd:
    return static_cast<Item>(-1);
  case Reducer::Min:
    return largest<Item>();
  case Reducer::Max:
    if constexpr (__is_signed(Item))
      return -largest<Item>() - __is_integral(Item);
    return 0;
  default:
    return 0;
  }
}

template <typename Item>
Item combine(Reducer reducer, Item left, Item right) {
  if constexpr (__is_integral(Item)) {
    if (reducer == Reducer::BitAnd)
      return left & right;
    if (reducer == Reducer::BitOr)
      return left | right;
    if (reducer == Reducer::BitXor)
      return left ^ right;
  }
  switch (reducer) {
  case Reducer::Multiply:
    return left * right;
  case Reducer::And:
    return left && right;
  case Reducer::Or:
    return left || right;
  case Reducer::Min:
    return left < right ? left : right;
  case Reducer::Max:
    return left > right ? left : right;
  default:
    return left + right;
  }
}

/// No atomic works on the hardware stack, which no other thread can reach.
bool isOnHardwareStack(const void *address) {
#ifdef __AMDGPU__
  using Flat = const __attribute__((address_space(0))) void *;
  return __builtin_amdgcn_is_private((Flat)address);
#else
  return __nvvm_isspacep_local(address);
#endif
}

template <typename Item>
void combineAtomically(Reducer reducer, Item *original, Item own) {
  if constexpr (sizeof(Item) >= 4) {
    if (reducer == Reducer::Add) {
      if (own != 0)
        __scoped_atomic_fetch_add(original, own, __ATOMIC_RELAXED,
                                  __MEMORY_SCOPE_DEVICE);
      return;
    }
  }
  Item seen, next;
  __scoped_atomic_load(original, &seen, __ATOMIC_RELAXED,
                       __MEMORY_SCOPE_DEVICE);
  do
    next = combine(reducer, seen, own);
  while (next != seen && !__scoped_atomic_compare_exchange(
                             original, &seen, &next, false, __ATOMIC_RELAXED,
                             __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
}

SectionHeader &headerOf(void *own) {
  return static_cast<SectionHeader *>(own)[-1];
}

template <typename Item>
void start(Item *own, void *original, uint64_t bytes, Reducer reducer) {
  uint64_t count = bytes / sizeof(Item);
  headerOf(own) = {original, count, reducer};
  Item identity = identityOf<Item>(reducer);
  for (uint64_t i = 0; i < count; ++i)
    own[i] = identity;
}

template <typename Item>
void finish(Item *own) {
  auto [start, count, reducer] = headerOf(own);
  Item *original = static_cast<Item *>(start);
  for (uint64_t i = 0; i < count; ++i)
    if (isOnHardwareStack(original))
      original[i] = combine(reducer, original[i], own[i]);
    else
      combineAtomically(reducer, original + i, own[i]);
}

} // namespace

#define WARPSTACK_SECTIONS(name, Item)                                         \
  extern "C" void __warpstack_start_section_##name(                            \
      void *own, void *original, uint64_t bytes, Reducer reducer) {            \
    start(static_cast<__typeof__(Item) *>(own), original, bytes, reducer);     \
  }                                                                            \
  extern "C" void __warpstack_finish_section_##name(void *own) {               \
    finish(static_cast<__typeof__(Item) *>(own));                              \
  }

WARPSTACK_SECTIONS(b1, bool)
WARPSTACK_SECTIONS(i1, int8_t)
WARPSTACK_SECTIONS(u1, uint8_t)
WARPSTACK_SECTIONS(i2, int16_t)
WARPSTACK_SECTIONS(u2, uint16_t)
WARPSTACK_SECTIONS(i4, int32_t)
WARPSTACK_SECTIONS(u4, uint32_t)
WARPSTACK_SECTIONS(i8, int64_t)
WARPSTACK_SECTIONS(u8, uint64_t)
WARPSTACK_SECTIONS(f4, float)
WARPSTACK_SECTIONS(f8, double)
