// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the LLVM plugins and their device code share for a reduction over an
// array section of variable length. Each thread has a private copy:
//
//   start(own, original, bytes, operator);   // Fills it with the identity.
//   ...
//   finish(own);                             // Combines it atomically.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// Each is followed by the items' type, such as b1, i4, u8 or f8.
constexpr char StartSectionPrefix[] = "__warpstack_start_section_";
constexpr char FinishSectionPrefix[] = "__warpstack_finish_section_";

enum class Reducer : uint64_t {
  Add,
  Multiply,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
  Min,
  Max,
};

/// Lies just before a private copy.
struct alignas(16) SectionHeader {
  void *original;
  uint64_t count;
  Reducer reducer;
};

/// Clang stores the first item even if the section has none.
constexpr uint64_t SectionExtraBytes = sizeof(SectionHeader) + 16;

} // namespace warpstack::abi
