// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's console, which the host prints on its standard output.
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma omp declare target
extern "C" {

/// Ends the wave if another has called exit or abort. newlib's end only their
/// own, and the rest of the team would then abort over the exit status.
void __warpstack_end_after_exit();

/// newlib's write.
int64_t __warpstack_console_write(int descriptor, const void *from,
                                  size_t count);
}
#pragma omp end declare target
