// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <warpstack/package.h>.
#include "runtime-stubs/host/ApiSupport.h"
#include "runtime-stubs/host/package/Loader.h"

#include <warpstack/package.h>

#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

using namespace warpstack;
using namespace warpstack::package;

// NOLINTNEXTLINE(readability-identifier-naming): a C name
struct warpstack_package {
  warpstack_package(warpstack_device &device, PackageSet *shared)
      : loader(device, shared ? *shared : own) {}

  /// Keeps a file's bytes mapped.
  std::shared_ptr<const void> mapping;
  PackageSet own;
  Loader loader;
};

namespace {

/// Mapped, so that images which are never chosen are never read.
Result<std::string_view> mapFile(const char *path, warpstack_package &package) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status = {};
  if (file < 0)
    return Failure{FailureKind::NotFound,
                   std::generic_category().message(errno)};
  bool usable = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                status.st_size > 0;
  size_t size = status.st_size;
  void *bytes =
      usable ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : nullptr;
  close(file);
  if (!usable)
    return Failure{FailureKind::InvalidArgument,
                   "it is empty, or not a regular file"};
  if (bytes == MAP_FAILED)
    return Failure{FailureKind::OutOfMemory, "it cannot be mapped"};
  package.mapping = {bytes, [=](const void *) { munmap(bytes, size); }};
  return std::string_view(static_cast<const char *>(bytes), size);
}

/// `fill` gives the new package its bytes, unless it is to use `shared`.
template <typename Fill>
Status openPackage(warpstack_device *device, warpstack_package **package,
                   PackageSet *shared, Fill fill) {
  WARPSTACK_TRY(requireArguments({{"package", package}}));
  *package = nullptr;
  WARPSTACK_TRY(requireArguments({{"device", device}}));
  auto made = std::make_unique<warpstack_package>(*device, shared);
  WARPSTACK_TRY(fill(*made));
  WARPSTACK_TRY(made->loader.refresh());
  *package = made.release();
  return {};
}

} // namespace

warpstack_status warpstack_open_embedded_package(warpstack_device *device,
                                                 warpstack_package **package) {
  return toApiStatus(openPackage(device, package, &PackageSet::embedded(),
                                 [](warpstack_package &) { return Status(); }));
}

warpstack_status warpstack_open_package(warpstack_device *device,
                                        const void *bytes, size_t size,
                                        warpstack_package **package) {
  return toApiStatus(openPackage(
      device, package, nullptr, [&](warpstack_package &made) -> Status {
        WARPSTACK_TRY(requireArguments({{"bytes", bytes}}));
        if (size == 0)
          return Failure{FailureKind::InvalidArgument, "the package is empty"};
        made.own.add({static_cast<const char *>(bytes), size});
        return {};
      }));
}

warpstack_status warpstack_open_package_file(warpstack_device *device,
                                             const char *path,
                                             warpstack_package **package) {
  Status status = openPackage(
      device, package, nullptr, [&](warpstack_package &made) -> Status {
        WARPSTACK_TRY(requireArguments({{"path", path}}));
        Result<std::string_view> bytes = mapFile(path, made);
        WARPSTACK_TRY(bytes);
        made.own.add(*bytes);
        return {};
      });
  return toApiStatus(status || !path ? status : status.error().within(path));
}

void warpstack_close_package(warpstack_package *package) { delete package; }

warpstack_status warpstack_find_packaged_kernel(warpstack_package *package,
                                                const char *name,
                                                warpstack_kernel **kernel) {
  Status valid = requireArguments(
      {{"package", package}, {"name", name}, {"kernel", kernel}});
  if (!valid)
    return toApiStatus(valid);
  *kernel = nullptr;
  return package->loader.findKernel(name, kernel);
}

void warpstack_register_package(const void *bytes, size_t size) {
  if (bytes)
    PackageSet::embedded().add({static_cast<const char *>(bytes), size});
}

void warpstack_unregister_package(const void *bytes, size_t) {
  PackageSet::embedded().remove(bytes);
}
