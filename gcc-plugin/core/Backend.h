// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// All that the plugin asks of the target's hooks and machine modes. The table
// of hooks has one layout for every target, and modes are only passed through.
#pragma once

union tree_node;

namespace warpstack::gcc {

bool targetIsNvptx();

/// The alignment that the type's machine mode needs, or 0 if it has no mode.
unsigned modeAlignmentBits(tree_node *type);

/// An offload compiler lowers each alignment to at most 16 bytes as it reads
/// the program. This stops that, so call it before any is read.
void keepAlignments();

/// Prints now what the back end would print at the unit's end.
void endAssemblyFile();

} // namespace warpstack::gcc
