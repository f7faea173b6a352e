// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the front-end plugin tells the pass plugin.
#pragma once

namespace warpstack {

/// Followed by a number of bytes. Clang gives every local that it globalizes an
/// alignment of 16, whatever the source asked for.
constexpr char AlignmentAnnotation[] = "warpstack.align.";

/// On a structure that a call may initialize, and whose bytes may be copied.
constexpr char CopyableAnnotation[] = "warpstack.copyable";

/// A function that the device cannot run calls one that is undefined. Its name
/// is this, the first function's, the separator and the reason.
constexpr char RefusalPrefix[] = "__warpstack_refused ";
constexpr char RefusalSeparator[] = " because ";

/// In the name of a variable that only holds another's address.
constexpr char VariableUseName[] = "__warpstack_use_of_variable";

} // namespace warpstack
