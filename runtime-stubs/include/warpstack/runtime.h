// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The launch API: load a module, launch its kernels with their soft stacks.
// docs/launch-api.md is the manual. Every function is safe from many threads.
#ifndef WARPSTACK_RUNTIME_H
#define WARPSTACK_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming): C names

typedef enum warpstack_status {
  WARPSTACK_SUCCESS = 0,
  WARPSTACK_ERROR_INVALID_ARGUMENT = 1,
  WARPSTACK_ERROR_NO_DEVICE = 2,
  WARPSTACK_ERROR_NOT_FOUND = 3,
  /// The image or entry is for another device or a newer runtime.
  WARPSTACK_ERROR_INCOMPATIBLE = 4,
  WARPSTACK_ERROR_OUT_OF_MEMORY = 5,
  /// The kernel has trapped, and the device cannot be used again.
  WARPSTACK_ERROR_STACK_OVERFLOW = 6,
  WARPSTACK_ERROR_DRIVER = 7
} warpstack_status;

typedef struct warpstack_device warpstack_device;
typedef struct warpstack_module warpstack_module;
typedef struct warpstack_kernel warpstack_kernel;

/// Zero in a dimension's y or z means 1.
typedef struct warpstack_launch_config {
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  /// From warpstack_create_stream, a CUstream, or NULL for the default.
  void *stream;
} warpstack_launch_config;

// NOLINTEND(readability-identifier-naming)

/// The message of this thread's latest failure, or "". It stays valid until
/// the thread's next call fails.
const char *warpstack_last_error(void);

/// NVIDIA's devices are numbered first, then AMD's.
warpstack_status warpstack_count_devices(int *count);
warpstack_status warpstack_open_device(int ordinal, warpstack_device **device);
/// Unload the device's modules first. Accepts NULL.
void warpstack_close_device(warpstack_device *device);
/// Such as "sm_80" or "gfx90a:sramecc+:xnack-", until the device is closed.
const char *warpstack_device_architecture(const warpstack_device *device);

/// `image` is anything that the driver loads: PTX, a cubin or a fatbin; or a
/// linked AMD code object.
warpstack_status warpstack_load_module(warpstack_device *device,
                                       const void *image, size_t size,
                                       warpstack_module **module);
/// Also ends the life of the module's kernels. Accepts NULL.
void warpstack_unload_module(warpstack_module *module);
warpstack_status warpstack_find_kernel(warpstack_module *module,
                                       const char *name,
                                       warpstack_kernel **kernel);

/// Starts the kernel and returns. `arguments` points to the kernel's own
/// arguments, laid out as the members of a struct; the runtime adds the rest.
warpstack_status warpstack_launch(warpstack_kernel *kernel,
                                  const warpstack_launch_config *config,
                                  const void *arguments, size_t size);
/// A stream's kernels run in order, and beside those of other created streams.
warpstack_status warpstack_create_stream(warpstack_device *device,
                                         void **stream);
/// Its kernels still run to their end. Accepts NULL.
void warpstack_destroy_stream(warpstack_device *device, void *stream);
/// Waits for the stream's kernels. This is where an overflow is reported.
warpstack_status warpstack_synchronize(warpstack_device *device, void *stream);

/// Gives up idle stacks if the allocation would otherwise fail.
warpstack_status warpstack_allocate(warpstack_device *device, size_t size,
                                    void **memory);
void warpstack_free(warpstack_device *device, void *memory);
/// The copies wait for the default stream, and are complete on return.
warpstack_status warpstack_copy_to_device(warpstack_device *device, void *to,
                                          const void *from, size_t size);
warpstack_status warpstack_copy_to_host(warpstack_device *device, void *to,
                                        const void *from, size_t size);

#ifdef __cplusplus
}
#endif

#endif
