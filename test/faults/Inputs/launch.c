// usage: launch IMAGE [abandon]
// Uses the launch API from start to end, and tries a step that fails once more.
// With `abandon`, it exits instead while a kernel is writing a file.
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <warpstack/files.h>

static int succeeded(warpstack_status status) {
  if (status != WARPSTACK_SUCCESS)
    fprintf(stderr, "warpstack: %s\n", warpstack_last_error());
  return status == WARPSTACK_SUCCESS;
}

#define STEP(call) (succeeded(call) || succeeded(call))

static int start(warpstack_module *module, const char *name, uint32_t blocks,
                 const void *arguments, size_t size) {
  warpstack_kernel *kernel;
  warpstack_launch_config config = {.grid = {blocks}, .block = {1}};
  return STEP(warpstack_find_kernel(module, name, &kernel)) &&
         STEP(warpstack_launch(kernel, &config, arguments, size));
}

int main(int argc, char **argv) {
  static char image[4 << 20];
  FILE *file = fopen(argv[1], "r");
  size_t size = fread(image, 1, sizeof image, file);
  fclose(file);

  // Static, so that a leak checker finds them after an early exit.
  static warpstack_device *device;
  static warpstack_module *module;
  int good = STEP(warpstack_open_device(0, &device)) &&
             STEP(warpstack_load_module(device, image, size, &module));
  if (argc > 2) {
    struct stat status;
    good = good && start(module, "writeForever", 1, NULL, 0);
    while (good && (stat("forever", &status) || status.st_size < 100))
      sched_yield();
    return good ? 7 : 1;
  }

  struct {
    void *sum;
    int count;
  } arguments = {NULL, 10};
  int sum = -1;
  // The second launch needs larger stacks, and slots.
  good = good && STEP(warpstack_allocate(device, sizeof sum, &arguments.sum)) &&
         STEP(warpstack_copy_to_device(device, arguments.sum, &sum, 4)) &&
         start(module, "writeSum", 1, &arguments, 12) &&
         start(module, "writeSum", 70, &arguments, 12) &&
         STEP(warpstack_put_file(device, "given", "x", 1)) &&
         start(module, "writeNote", 1, NULL, 0) &&
         STEP(warpstack_synchronize(device, NULL)) &&
         STEP(warpstack_copy_to_host(device, &sum, arguments.sum, 4));
  warpstack_free(device, arguments.sum);
  warpstack_unload_module(module);
  warpstack_close_device(device);
  module = NULL;
  device = NULL;
  if (good)
    printf("%d\n", sum);
  return !good;
}
