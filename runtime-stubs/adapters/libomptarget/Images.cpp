// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sees each program or library register its images with libomptarget, which
// passes over a GPU that none of them fits.
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/startup/UnfitImages.h"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <span>
#include <strings.h>

using namespace warpstack;

namespace {

/// __tgt_device_image.
struct DeviceImage {
  const char *start, *end;
  const void *firstEntry, *lastEntry;
};

/// The start of __tgt_bin_desc.
struct Images {
  int32_t count;
  const DeviceImage *first;
};

void checkFit(const Images &images) {
  if (const char *policy = std::getenv("OMP_TARGET_OFFLOAD");
      policy && strcasecmp(policy, "disabled") == 0)
    return;
  std::vector<ImageTarget> targets;
  for (const DeviceImage &image : std::span(images.first, images.count)) {
    std::optional<ImageTarget> target =
        targetOfMachineCode({image.start, image.end});
    // Bitcode is compiled for whatever GPU there is.
    if (!target)
      return;
    targets.push_back(*target);
  }
  warnIfUnfit(targets, {clangRemedy});
}

void *findStock(const char *name) {
  if (void *next = dlsym(RTLD_NEXT, name))
    return next;
  // It came with a library that was opened with RTLD_LOCAL.
  const char *path = nullptr;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *found) -> int {
        *static_cast<const char **>(found) = library->dlpi_name;
        return std::strstr(library->dlpi_name, "libomptarget.so") != nullptr;
      },
      static_cast<void *>(&path));
  return dlsym(dlopen(path, RTLD_LAZY), name);
}

} // namespace

extern "C" [[gnu::visibility("default")]] void
__tgt_register_lib(const Images *images) {
  static auto *stock =
      reinterpret_cast<decltype(&__tgt_register_lib)>(findStock(__func__));
  stock(images);
  checkFit(*images);
}

// It runs after the program's exit handlers. A device that has asked for the
// exit did so by a trap, after which libomptarget could only fail.
extern "C" [[gnu::visibility("default")]] void
__tgt_unregister_lib(const Images *images) {
  if (std::optional<int> status = askedExitStatus()) {
    std::fflush(nullptr);
    std::_Exit(*status);
  }
  reinterpret_cast<decltype(&__tgt_unregister_lib)>(findStock(__func__))(
      images);
}
