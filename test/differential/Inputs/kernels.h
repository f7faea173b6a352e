// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes plain kernels of generated programs. On the host the same unit launches
// them from the image that its argument names, and checks each thread's result.
#pragma once

#include <stdint.h>

enum { Threads = 35 };

#if defined(__AMDGPU__)
#define KERNEL(name)                                                           \
  __attribute__((amdgpu_kernel)) void name##_kernel(uint64_t *out) {           \
    uint32_t id = __builtin_amdgcn_workitem_id_x();                            \
    out[id] = name##_thread(id);                                               \
  }
#elif defined(__NVPTX__)
#define KERNEL(name)                                                           \
  __attribute__((nvptx_kernel)) void name##_kernel(uint64_t *out) {            \
    uint32_t id = __nvvm_read_ptx_sreg_tid_x();                                \
    out[id] = name##_thread(id);                                               \
  }
#else
#include <stdio.h>
#include <stdlib.h>
#include <warpstack/runtime.h>

static struct {
  const char *name;
  uint64_t (*run)(uint64_t);
} kernels[100];
static int kernelCount;

#define KERNEL(program)                                                        \
  __attribute__((constructor)) static void program##_add(void) {               \
    kernels[kernelCount].name = #program "_kernel";                            \
    kernels[kernelCount++].run = program##_thread;                             \
  }

static void check(warpstack_status status) {
  if (status != WARPSTACK_SUCCESS) {
    fprintf(stderr, "%s\n", warpstack_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  static char image[1 << 25];
  size_t size = fread(image, 1, sizeof image, fopen(argv[1], "r"));
  warpstack_device *device;
  warpstack_module *module;
  uint64_t results[Threads];
  void *out;
  check(warpstack_open_device(0, &device));
  check(warpstack_load_module(device, image, size, &module));
  check(warpstack_allocate(device, sizeof results, &out));
  for (int i = 0; i < kernelCount; i++) {
    warpstack_kernel *kernel;
    warpstack_launch_config config = {.grid = {1}, .block = {Threads}};
    check(warpstack_find_kernel(module, kernels[i].name, &kernel));
    check(warpstack_launch(kernel, &config, &out, sizeof out));
    check(warpstack_synchronize(device, NULL));
    check(warpstack_copy_to_host(device, results, out, sizeof results));
    int wrong = 0;
    for (int id = 0; id < Threads; id++)
      wrong += results[id] != kernels[i].run(id);
    printf("%s %s\n", kernels[i].name, wrong ? "FAILED" : "passed");
  }
}
#endif
