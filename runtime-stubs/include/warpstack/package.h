// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finding kernels by name in the packages that `warpstack pack` writes.
// docs/packaging.md is the manual. Every function is safe from many threads.
#ifndef WARPSTACK_PACKAGE_H
#define WARPSTACK_PACKAGE_H

#include <warpstack/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A package on one device, with the images that it has loaded there.
// NOLINTNEXTLINE(readability-identifier-naming): a C name
typedef struct warpstack_package warpstack_package;

// Opening reads the table of kernels, and loads nothing.

/// All that is embedded in the program and its libraries, as one package. It
/// follows libraries that are opened or closed later.
warpstack_status warpstack_open_embedded_package(warpstack_device *device,
                                                 warpstack_package **package);
/// The bytes are not copied, and must stay until the package is closed.
warpstack_status warpstack_open_package(warpstack_device *device,
                                        const void *bytes, size_t size,
                                        warpstack_package **package);
warpstack_status warpstack_open_package_file(warpstack_device *device,
                                             const char *path,
                                             warpstack_package **package);
/// Unloads its images and ends the life of its kernels. Close it before its
/// device. Accepts NULL.
void warpstack_close_package(warpstack_package *package);

/// Loads the best image for the device that has the kernel, unless it is loaded
/// already. Fails with WARPSTACK_ERROR_NOT_FOUND if no image has the kernel,
/// and with WARPSTACK_ERROR_INCOMPATIBLE if none of those suits the device.
warpstack_status warpstack_find_packaged_kernel(warpstack_package *package,
                                                const char *name,
                                                warpstack_kernel **kernel);

/// Adds to the embedded package, and takes away again. A host object from
/// `warpstack pack` calls these itself. Neither reads the bytes nor needs a
/// driver.
void warpstack_register_package(const void *bytes, size_t size);
void warpstack_unregister_package(const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
