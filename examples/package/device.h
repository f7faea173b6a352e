// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the two device sources need of NVIDIA's and AMD's targets.
#pragma once

#ifdef __AMDGCN__
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected")))
#define THREAD __builtin_amdgcn_workitem_id_x()
#else
#define KERNEL __attribute__((nvptx_kernel))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#endif

unsigned fibonacci(unsigned n);
