// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <warpstack/files.h>, and <warpstack/stdio.h> in code that has no C library.
//
// RUN: rm -rf %t.d && mkdir -p %t.d/in && cd %t.d && echo 5 > in/other
// RUN: %to-ptx -O2 -DKERNEL %s -o %t.ptx && %assemble %t.ptx
// RUN: %clang %s -I %build/include -L %build/lib -lwarpstack \
// RUN:   -Wl,-rpath,%build/lib -o %t
// RUN: %run -- %t %t.ptx | FileCheck %s
// RUN: echo 42 | diff - out/sum && test ! -e sum
// RUN: %run --fs memory --fs-export at-exit -- %t %t.ptx leave-open
// RUN: cmp out/sum at-exit/sum
//
// CHECK: 3 bytes: 42
// CHECK: 'missing' in the memory store: No such file or directory
#ifdef KERNEL
#include <warpstack/stdio.h>

__attribute__((nvptx_kernel)) void add(void) {
  int a = 0, b = 0;
  gpu_fscanf(gpu_fopen("d/one", "r"), "%d", &a);
  gpu_fscanf(gpu_fopen("other", "r"), "%d", &b);
  gpu_fprintf(gpu_fopen("sum", "w"), "%d\n", a + b);
}
#else
#include <stdio.h>
#include <stdlib.h>
#include <warpstack/files.h>

static void check(warpstack_status status) {
  if (status != WARPSTACK_SUCCESS) {
    puts(warpstack_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  static char image[1 << 20];
  size_t size = fread(image, 1, sizeof image, fopen(argv[1], "r"));
  warpstack_device *device;
  static warpstack_module *module; // Leaving it open is then no leak.
  warpstack_kernel *kernel;
  check(warpstack_open_device(0, &device));
  check(warpstack_load_module(device, image, size, &module));
  check(warpstack_find_kernel(module, "add", &kernel));

  check(warpstack_use_file_store(device, WARPSTACK_STORE_MEMORY));
  check(warpstack_put_file(device, "d/one", "37", 2));
  check(warpstack_preload_files(device, "in"));
  warpstack_launch_config config = {.grid = {1}, .block = {1}};
  check(warpstack_launch(kernel, &config, NULL, 0));

  char text[8] = "";
  check(warpstack_get_file(device, "sum", text, sizeof text, &size));
  printf("%zu bytes: %s", size, text);
  check(warpstack_export_files(device, "out"));
  if (warpstack_get_file(device, "missing", NULL, 0, &size) ==
      WARPSTACK_ERROR_NOT_FOUND)
    puts(warpstack_last_error());
  if (argc > 2)
    return 0;
  warpstack_unload_module(module);
  warpstack_close_device(device);
}
#endif
