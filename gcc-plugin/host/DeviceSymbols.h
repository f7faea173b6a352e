// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which of a unit's functions and variables are compiled for the device.
#pragma once

struct function;
union tree_node;

namespace warpstack::gcc {

enum class Scope {
  /// What OpenMP's rules say, and what that needs: the parts that GCC has split
  /// off, and the tables and virtual functions of classes.
  Declared,
  /// --on-device: all that the device can run.
  Unit,
  /// --main-on-device: the same, and constructors run only there.
  Program,
};

/// As a function is parsed, so that its regions use the device's copies
/// of the unit's variables.
void declareVariablesOf(tree_node *function);

/// A pass for before regions are outlined. GCC would map the host's table of
/// virtual functions into a region that makes an object.
unsigned unmapClassTables(function *body);

void chooseDeviceSymbols(Scope scope);

} // namespace warpstack::gcc
