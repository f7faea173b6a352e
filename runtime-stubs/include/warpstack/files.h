// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's access to a device's memory store, for programs that use the
// launch API. docs/files.md is the manual. Each function waits for the
// device's kernels that use files.
#ifndef WARPSTACK_FILES_H
#define WARPSTACK_FILES_H

#include <warpstack/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming): C names
typedef enum warpstack_file_store {
  WARPSTACK_STORE_HOST = 1,
  WARPSTACK_STORE_MEMORY = 2
} warpstack_file_store;
// NOLINTEND(readability-identifier-naming)

/// Says where device code's paths lead from now on, in place of WARPSTACK_FS.
/// Open files stay where they are.
warpstack_status warpstack_use_file_store(warpstack_device *device,
                                          warpstack_file_store store);

/// Makes or replaces a file, and makes the directories on its path. If it
/// fails, the store is as it was; but after a failure of the driver the change
/// may be completed before the store's next use.
warpstack_status warpstack_put_file(warpstack_device *device, const char *path,
                                    const void *bytes, size_t size);
/// Copies up to `capacity` bytes of a file, and gives its whole size.
warpstack_status warpstack_get_file(warpstack_device *device, const char *path,
                                    void *bytes, size_t capacity, size_t *size);

/// These copy everything under a directory of the host, to or from the root of
/// the store. Files of the same name are replaced.
warpstack_status warpstack_preload_files(warpstack_device *device,
                                         const char *directory);
warpstack_status warpstack_export_files(warpstack_device *device,
                                        const char *directory);

#ifdef __cplusplus
}
#endif

#endif
