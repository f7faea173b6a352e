// usage: launch FILE DEPTH KERNEL...
// FILE is an image, a package, or "embedded". Prints each kernel that is right.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpstack/package.h>

enum { Blocks = 70, Threads = 3 };

static void check(warpstack_status status) {
  if (status != WARPSTACK_SUCCESS) {
    fprintf(stderr, "%s\n", warpstack_last_error());
    exit(1);
  }
}

int main(int argc, char **argv) {
  warpstack_device *device;
  warpstack_module *module = NULL;
  warpstack_package *package = NULL;
  check(warpstack_open_device(0, &device));
  if (strcmp(argv[1], "embedded") == 0) {
    check(warpstack_open_embedded_package(device, &package));
  } else if (strcmp(strrchr(argv[1], '.'), ".pkg") == 0) {
    check(warpstack_open_package_file(device, argv[1], &package));
  } else {
    static char image[1 << 20];
    size_t size = fread(image, 1, sizeof image, fopen(argv[1], "r"));
    check(warpstack_load_module(device, image, size, &module));
  }

  struct {
    void *out;
    int depth;
  } arguments = {NULL, atoi(argv[2])};
  check(warpstack_allocate(device, sizeof(int[Blocks * Threads]),
                           &arguments.out));
  for (int i = 3; i < argc; i++) {
    warpstack_kernel *kernel;
    check(module ? warpstack_find_kernel(module, argv[i], &kernel)
                 : warpstack_find_packaged_kernel(package, argv[i], &kernel));
    int out[Blocks * Threads] = {0};
    warpstack_launch_config config = {.grid = {Blocks}, .block = {Threads}};
    check(warpstack_copy_to_device(device, arguments.out, out, sizeof out));
    check(warpstack_launch(kernel, &config, &arguments, 12));
    check(warpstack_synchronize(device, NULL));
    check(warpstack_copy_to_host(device, out, arguments.out, sizeof out));
    for (int id = 0; id < Blocks * Threads; id++)
      if (out[id] != id + arguments.depth)
        return 1;
    puts(argv[i]);
  }
}
