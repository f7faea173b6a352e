// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack cc` puts this in front of the C library's <stdio.h>. Without it, a
// target region takes the host's stdout for a pointer to an array that is not
// mapped, and gets null.
#include_next <stdio.h>

#if defined(_OPENMP) && !defined(WARPSTACK_STREAMS_ON_TARGET)
#define WARPSTACK_STREAMS_ON_TARGET
#pragma omp declare target(stdin, stdout, stderr)
#endif
