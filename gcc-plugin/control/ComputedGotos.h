// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// PTX has no address for a label. So each label gets a number in its place, and
// `goto *` becomes a switch.
#pragma once

struct function;

namespace warpstack::gcc {

/// Before any variable is printed, or folded into a function.
void numberLabelsInVariables();

unsigned lowerComputedGotos(function *body);

} // namespace warpstack::gcc
