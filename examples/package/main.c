// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Launches the kernels that the command line names, and prints what each wrote.
#include <warpstack/package.h>

#include <stdio.h>
#include <stdlib.h>

enum { Threads = 8 };

static void check(warpstack_status status) {
  if (status == WARPSTACK_SUCCESS)
    return;
  fprintf(stderr, "%s\n", warpstack_last_error());
  exit(1);
}

int main(int argc, char **argv) {
  warpstack_device *device;
  warpstack_package *package;
  unsigned values[Threads];
  void *out;
  check(warpstack_open_device(0, &device));
  check(warpstack_open_embedded_package(device, &package));
  check(warpstack_allocate(device, sizeof values, &out));

  for (int i = 1; i < argc; ++i) {
    warpstack_kernel *kernel;
    warpstack_launch_config config = {.grid = {1}, .block = {Threads}};
    check(warpstack_find_packaged_kernel(package, argv[i], &kernel));
    check(warpstack_launch(kernel, &config, &out, sizeof out));
    check(warpstack_copy_to_host(device, values, out, sizeof values));
    printf("%s:", argv[i]);
    for (int thread = 0; thread < Threads; ++thread)
      printf(" %u", values[thread]);
    printf("\n");
  }

  warpstack_free(device, out);
  warpstack_close_package(package);
  warpstack_close_device(device);
  return 0;
}
