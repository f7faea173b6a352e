// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The launch API makes up for what AMD's HSA runtime does not do.
//
// REQUIRES: amdgcn
// RUN: warpstack cc %clang -O1 --target=amdgcn-amd-amdhsa -mcpu=%arch \
// RUN:   -nogpulib %s -o %t.image
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=%arch -nogpulib -O1 %s \
// RUN:   -Wl,-s -o %t.stripped
// RUN: %clang %s -I %build/include -L %build/lib -lwarpstack \
// RUN:   -Wl,-rpath,%build/lib,--allow-shlib-undefined -o %t
// RUN: %run -- %t %t.image %t.stripped | FileCheck %s
#ifdef __AMDGPU__
#define KERNEL __attribute__((amdgpu_kernel)) void
#define CONSTANT __attribute__((address_space(4)))

// Code for GFX8 finds these among the hidden arguments.
KERNEL checkHidden(int *out) {
  CONSTANT unsigned *hidden = __builtin_amdgcn_implicitarg_ptr();
  unsigned *queue = *(unsigned *CONSTANT *)&hidden[50];
  unsigned long ring = *(unsigned long *)&queue[2];
  *out =
      100 * (hidden[48] == queue[17]) + 10 * (hidden[49] == queue[16]) +
      ((unsigned long)__builtin_amdgcn_dispatch_ptr() - ring < 64 * queue[6]);
}

static int sumUpTo(int n);
int (*volatile recurse)(int) = sumUpTo;
static int sumUpTo(int n) { return n ? n + recurse(n - 1) : 0; }

// Only its descriptor says that it needs more than its fixed private memory.
KERNEL recurseThroughPointer(int *out) { *out = recurse(100); }

#else
#include <stdio.h>
#include <string.h>
#include <warpstack/runtime.h>

static warpstack_device *device;
static warpstack_module *module;

static void show(const char *what, warpstack_status status) {
  printf("%s: %s\n", what, status ? warpstack_last_error() : "done");
}

static warpstack_status load(const char *path) {
  static char image[1 << 20];
  FILE *file = fopen(path, "r");
  size_t size = fread(image, 1, sizeof image, file);
  fclose(file);
  return warpstack_load_module(device, image, size, &module);
}

static void run(const char *name, uint32_t threads, void *out) {
  warpstack_kernel *kernel;
  warpstack_launch_config config = {.grid = {1}, .block = {threads}};
  int result;
  if (warpstack_find_kernel(module, name, &kernel) ||
      warpstack_launch(kernel, &config, &out, sizeof out) ||
      warpstack_copy_to_host(device, &result, out, sizeof result))
    puts(warpstack_last_error());
  else
    printf("%s: %d\n", name, result);
}

int main(int argc, char **argv) {
  warpstack_open_device(0, &device);

  // CHECK: stripped: the code object is stripped
  show("stripped", load(argv[2]));
  // CHECK-NEXT: whole: done
  show("whole", load(argv[1]));

  // CHECK-NEXT: out of memory: 1
  void *memory;
  printf("out of memory: %d\n",
         warpstack_allocate(device, 1UL << 50, &memory) ==
             WARPSTACK_ERROR_OUT_OF_MEMORY);

  // CHECK-NEXT: constant: done
  // CHECK-NEXT: same: 1
  static const char constant[(4 << 20) + 3] = {1, [4 << 20] = 2, 3, 4};
  static char copy[sizeof constant];
  warpstack_allocate(device, sizeof constant, &memory);
  show("constant",
       warpstack_copy_to_device(device, memory, constant, sizeof constant));
  warpstack_copy_to_host(device, copy, memory, sizeof copy);
  printf("same: %d\n", memcmp(copy, constant, sizeof copy) == 0);

  // A packet that the device refused would end all later launches.
  // CHECK-NEXT: a block has at most 1024 threads
  run("checkHidden", 1025, memory);
  // CHECK-NEXT: checkHidden: 111
  run("checkHidden", 1, memory);
  // CHECK-NEXT: recurseThroughPointer: 5050
  run("recurseThroughPointer", 1, memory);

  warpstack_free(device, memory);
  warpstack_unload_module(module);
  warpstack_close_device(device);
}
#endif
