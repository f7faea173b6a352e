// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Without link-time optimization, Clang copies into a unit the functions of
// OpenMP's runtime that it calls, with a private copy of their state. Those
// that the workarounds will call must be among them. So the front-end plugin
// adds a function that calls each, and the passes remove it.
#pragma once

#include "entry-abi/OpenMpState.h"

namespace warpstack {

constexpr char RuntimeKeeperName[] = "__warpstack_keep_runtime";

constexpr char RuntimeKeeperSource[] = R"(
# 1 "<warpstack>" 3
#pragma omp begin declare target device_type(nohost)
int __warpstack_threads(void) __asm__("omp_get_num_threads");
int __warpstack_thread(void) __asm__("omp_get_thread_num");
void __warpstack_barrier(void *, int) __asm__("__kmpc_barrier");
void __warpstack_pop(unsigned) __asm__(")" WARPSTACK_OPENMP_POP_STATE R"(");
void __warpstack_keeper(void) __asm__("__warpstack_keep_runtime");
void __warpstack_keeper(void) {
  __warpstack_barrier(0, __warpstack_threads() + __warpstack_thread());
  __warpstack_pop(0);
}
#pragma omp end declare target
)";

} // namespace warpstack
