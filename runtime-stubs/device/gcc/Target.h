// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for GCC. The host compiler parses this, and only an offload compiler
// emits code for it, so the build says which one that will be.
#pragma once

#ifdef WARPSTACK_GCC_AMDGCN
#include "runtime-stubs/device/gcc/Amdgcn.h"
#else
#include "runtime-stubs/device/gcc/Nvptx.h"
#endif
