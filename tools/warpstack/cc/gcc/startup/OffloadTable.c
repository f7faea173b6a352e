// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Takes the place of GCC's crtoffloadtable.o, which is not position-independent
// and so gives every PIE and shared library a text relocation.

// From crtoffloadbegin.o and crtoffloadend.o.
#pragma GCC visibility push(hidden)
extern const char __offload_func_table[], __offload_funcs_end[];
extern const char __offload_var_table[], __offload_vars_end[];

/// The host's kernels and variables, as libgomp is told of them.
const void *const __OFFLOAD_TABLE__[] = {
    __offload_func_table, __offload_funcs_end, __offload_var_table,
    __offload_vars_end};
#pragma GCC visibility pop
