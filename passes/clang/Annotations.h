// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the front-end plugin tells the pass plugin.
#pragma once

namespace warpstack {

/// Followed by a number of bytes. Clang gives every local that it globalizes an
/// alignment of 16, whatever the source asked for.
constexpr char AlignmentAnnotation[] = "warpstack.align.";

/// On a structure that a call may initialize, and whose bytes may be copied.
constexpr char CopyableAnnotation[] = "warpstack.copyable";

} // namespace warpstack
