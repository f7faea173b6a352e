// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/libgomp/OlderAmdImages.h"

#include "runtime-stubs/adapters/libgomp/Interface.h"
#include "runtime-stubs/adapters/libgomp/Libgomp.h"

#include <map>
#include <mutex>

namespace warpstack::gomp {
namespace {

/// With stacks in the private segment, and in global memory.
constexpr unsigned OlderFormat = 2, CurrentFormat = 3;

struct OlderDescriptor {
  const void *codeObject;
  unsigned kernelCount;
  const void *kernels;
  unsigned variableCount;
};

struct Descriptor {
  const void *codeObject;
  unsigned kernelCount;
  const void *kernels;
  unsigned indirectFunctionCount, variableCount;
};

} // namespace

AmdImage convertAmdImage(AmdImage image) {
  if (formatOf(image.version) != OlderFormat || libgompVersion() == 1)
    return image;
  image.version += CurrentFormat - OlderFormat;
  if (libgompVersion() < VersionWithPool)
    return image;

  static std::mutex mutex;
  static auto &converted = *new std::map<const void *, Descriptor>;
  std::lock_guard lock(mutex);
  const auto &older = *static_cast<const OlderDescriptor *>(image.descriptor);
  Descriptor &current = converted[image.descriptor];
  current = {older.codeObject, older.kernelCount, older.kernels, 0,
             older.variableCount};
  return {image.version, &current};
}

} // namespace warpstack::gomp
