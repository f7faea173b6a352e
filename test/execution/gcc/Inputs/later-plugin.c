// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// As much of a later libgomp's plugin as the adapter may look at.
unsigned GOMP_OFFLOAD_version(void) { return 99; }
