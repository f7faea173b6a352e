// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the front-end plugin tells the pass plugin.
#pragma once

namespace warpstack {

/// Followed by a number of bytes. Clang gives every local that it globalizes an
/// alignment of 16, whatever the source asked for.
constexpr char AlignmentAnnotation[] = "warpstack.align.";

} // namespace warpstack
