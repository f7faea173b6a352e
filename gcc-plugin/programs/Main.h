// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With --main-on-device, `main` and the program's constructors run in a region.
// See entry-abi/WholePrograms.h.
#pragma once

#include <vector>

struct function;
struct symtab_node;

namespace warpstack::gcc {

/// On the symbol table, before any library's function is renamed.
void prepareMain();

/// What will be called or used in the symbol's place.
std::vector<symtab_node *> standsFor(const symtab_node &symbol);

/// A pass for after inlining, which puts those in their places.
unsigned connectMain(function *body);

} // namespace warpstack::gcc
