// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// usage: first-launch PACKAGE KERNEL
// Prints the CPU seconds that opening the package takes, and then those that
// finding the kernel and running it once take.
#include <warpstack/package.h>

#include <stdio.h>
#include <time.h>

static double cpuSeconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv) {
  warpstack_device *device;
  warpstack_package *package;
  warpstack_kernel *kernel;
  warpstack_launch_config config = {.grid = {1}, .block = {1}};
  void *out;
  if (argc != 3)
    return 2;
  int failed =
      warpstack_open_device(0, &device) || warpstack_allocate(device, 4, &out);
  double start = cpuSeconds();
  failed = failed || warpstack_open_package_file(device, argv[1], &package);
  double opened = cpuSeconds();
  failed = failed ||
           warpstack_find_packaged_kernel(package, argv[2], &kernel) ||
           warpstack_launch(kernel, &config, &out, sizeof out) ||
           warpstack_synchronize(device, NULL);
  if (failed)
    fprintf(stderr, "%s\n", warpstack_last_error());
  else
    printf("%f %f\n", opened - start, cpuSeconds() - opened);
  return failed;
}
