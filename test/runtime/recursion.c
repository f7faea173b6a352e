// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Compiled without the plugin, so that it recurses on the hardware stack.

static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__attribute__((amdgpu_kernel)) void recurse(int *word) {
  *word = fibonacci(*word);
}
