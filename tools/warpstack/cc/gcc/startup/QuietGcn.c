// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp loads its AMD plugin whatever the program's targets are. If the HSA
// runtime is installed and there is no AMD GPU, that plugin prints "GCN fatal
// error" and carries on. It says nothing if it cannot find the runtime.
#include <stdlib.h>
#include <unistd.h>

// Before the program's own constructors, which may ask for a device.
__attribute__((constructor(101))) static void hideUnusableHsaRuntime(void) {
  if (access("/dev/kfd", R_OK | W_OK) != 0)
    setenv("HSA_RUNTIME_LIB", "/dev/null/no-amd-gpu", /*overwrite=*/0);
}
