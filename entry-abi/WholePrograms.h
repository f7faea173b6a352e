// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The names by which the plugins join a program's `main` to the code that
// `warpstack cc --main-on-device` adds, which is runtime-stubs/device/main.c.
#pragma once

namespace warpstack::abi {

/// `int (int, char **, char **)`: calls `main` with the arguments that it
/// takes.
constexpr char MainSymbol[] = "__warpstack_main";
/// `void ()`: these call the program's constructors and destructors, in order.
constexpr char ConstructorsSymbol[] = "__warpstack_run_constructors";
constexpr char DestructorsSymbol[] = "__warpstack_run_destructors";

/// What is defined with this before its name stands for the library's symbol,
/// except within a function that has the prefix too.
constexpr char ProgramPrefix[] = "__warpstack_program_";

} // namespace warpstack::abi
