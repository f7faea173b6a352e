// usage: main MEDIAN.ptx RADIUS
// Takes the spikes out of a signal with the kernel in median.c.
#include <warpstack/runtime.h>

#include <stdio.h>
#include <stdlib.h>

enum { Count = 256, BlockSize = 64 };

static void check(warpstack_status status) {
  if (status == WARPSTACK_SUCCESS)
    return;
  fprintf(stderr, "warpstack: %s\n", warpstack_last_error());
  exit(1);
}

static warpstack_module *loadModule(warpstack_device *device,
                                    const char *path) {
  static char image[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(1);
  }
  size_t size = fread(image, 1, sizeof image, file);
  fclose(file);
  warpstack_module *module;
  check(warpstack_load_module(device, image, size, &module));
  return module;
}

static int countSpikes(const int *signal) {
  int spikes = 0;
  for (int i = 0; i < Count; i++)
    spikes += signal[i] > Count;
  return spikes;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s MEDIAN.ptx RADIUS\n", argv[0]);
    return 2;
  }
  int signal[Count];
  for (int i = 0; i < Count; i++)
    signal[i] = i % 10 == 3 ? 9999 : i;
  int before = countSpikes(signal);

  warpstack_device *device;
  warpstack_kernel *kernel;
  check(warpstack_open_device(0, &device));
  warpstack_module *module = loadModule(device, argv[1]);
  check(warpstack_find_kernel(module, "median", &kernel));

  // Only the kernel's own arguments. The runtime appends the stack.
  struct {
    void *in, *out;
    int count, radius;
  } arguments = {.count = Count, .radius = atoi(argv[2])};
  check(warpstack_allocate(device, sizeof signal, &arguments.in));
  check(warpstack_allocate(device, sizeof signal, &arguments.out));
  check(warpstack_copy_to_device(device, arguments.in, signal, sizeof signal));

  warpstack_launch_config config = {.grid = {Count / BlockSize},
                                    .block = {BlockSize}};
  check(warpstack_launch(kernel, &config, &arguments, sizeof arguments));
  check(warpstack_copy_to_host(device, signal, arguments.out, sizeof signal));
  printf("%d spikes before, %d after\n", before, countSpikes(signal));

  warpstack_free(device, arguments.in);
  warpstack_free(device, arguments.out);
  warpstack_unload_module(module);
  warpstack_close_device(device);
  return 0;
}
