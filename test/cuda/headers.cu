// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sharing the C++ library with the device clashes with none of its headers, nor
// with the toolkit's.
//
// RUN: %cuda-cc -std=c++20 -w -fsyntax-only %s

#include <bits/stdc++.h>

#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void rank(__half *ranks) {
  ranks[threadIdx.x] =
      __int2half_rn(cooperative_groups::this_thread_block().thread_rank());
}
