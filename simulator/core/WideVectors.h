// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loops over all lanes are compiled for wide vectors, and used only on hosts
// that have those.
#pragma once

#ifdef __x86_64__
#define GPUSIM_WIDE_VECTORS [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#else
#define GPUSIM_WIDE_VECTORS
#endif

/// Says that no iteration of the next loop reads what another writes.
#ifdef __clang__
#define GPUSIM_INDEPENDENT
#else
#define GPUSIM_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace gpusim {

#ifdef __x86_64__
inline const bool hasWideVectors =
    (__builtin_cpu_init(), __builtin_cpu_supports("avx2") &&
                               __builtin_cpu_supports("fma") &&
                               __builtin_cpu_supports("bmi2"));
#else
constexpr bool hasWideVectors = true;
#endif

} // namespace gpusim
