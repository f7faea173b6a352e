// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/package/Loader.h"

#include "runtime-stubs/host/ApiSupport.h"

namespace warpstack::package {

Loader::Loader(warpstack_device &device, PackageSet &set)
    : device(device), set(set) {}

Loader::~Loader() {
  for (auto &[key, slot] : slots)
    warpstack_unload_module(slot.module);
}

Status Loader::refresh() {
  std::lock_guard lock(set.mutex);
  return refreshLocked();
}

Status Loader::refreshLocked() {
  if (catalog && changesSeen == set.changes)
    return {};
  catalog.reset();
  Catalog fresh(device.launcher->device().properties().architecture);
  for (auto [number, bytes] : set.packages)
    if (Status added = fresh.add(number, bytes); !added)
      return added.error().within("the package cannot be read");
  catalog = std::move(fresh);
  changesSeen = set.changes;
  return {};
}

Result<Loader::Slot *> Loader::choose(const char *name, size_t attempt) {
  std::lock_guard lock(set.mutex);
  WARPSTACK_TRY(refreshLocked());
  const Catalog::Image *image = catalog->candidate(name, attempt);
  if (!image)
    return catalog->explainMiss(name);
  std::pair key(image->package, image->record.offset);
  if (auto known = slots.find(key); known != slots.end())
    return &known->second;
  WARPSTACK_TRY(verifyChecksum(image->record));
  Slot &slot = slots[key];
  slot.image = image->record.image;
  return &slot;
}

/// A failure is not remembered, since memory may be free the next time.
warpstack_status Loader::load(Slot &slot, warpstack_module *&module) {
  std::lock_guard lock(slot.mutex);
  if (!slot.module) {
    if (warpstack_status status = warpstack_load_module(
            &device, slot.image.data(), slot.image.size(), &slot.module))
      return status;
    std::string().swap(slot.image);
  }
  module = slot.module;
  return WARPSTACK_SUCCESS;
}

warpstack_status Loader::findKernel(const char *name,
                                    warpstack_kernel **kernel) {
  // Only images with no list of kernels take more than one attempt.
  for (size_t attempt = 0;; ++attempt) {
    Result<Slot *> slot = choose(name, attempt);
    if (!slot)
      return toApiStatus(slot.error());
    warpstack_module *module = nullptr;
    if (warpstack_status status = load(**slot, module))
      return status;
    warpstack_status status = warpstack_find_kernel(module, name, kernel);
    if (status != WARPSTACK_ERROR_NOT_FOUND)
      return status;
  }
}

} // namespace warpstack::package
