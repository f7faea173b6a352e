// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/AmdControls.h"

#include "runtime-stubs/adapters/libgomp/Forward.h"

#include <cstring>

#pragma GCC visibility push(default)
extern "C" {

bool GOMP_OFFLOAD_host2dev(int device, void *to, const void *from,
                           size_t bytes) {
  return warpstack::gomp::AmdControls::of(device).copy(to, from, bytes) ||
         WARPSTACK_STOCK(host2dev)(device, to, from, bytes);
}

bool GOMP_OFFLOAD_dev2host(int device, void *to, const void *from,
                           size_t bytes) {
  return warpstack::gomp::AmdControls::of(device).copy(to, from, bytes) ||
         WARPSTACK_STOCK(dev2host)(device, to, from, bytes);
}

} // extern "C"
#pragma GCC visibility pop

namespace warpstack::gomp {

const int OwnVendor = AmdVendor;

AmdControls &AmdControls::of(int device) {
  static std::mutex mutex;
  static auto &all = *new std::map<int, AmdControls>;
  std::lock_guard lock(mutex);
  auto [controls, isNew] = all.try_emplace(device);
  if (isNew)
    controls->second.device = device;
  return controls->second;
}

// The shim ends the process if one of these two fails.

void AmdControls::readLatest() {
  if (latest)
    WARPSTACK_STOCK(dev2host)(device, &values, latest, sizeof values);
}

void AmdControls::writeLatest() {
  if (latest)
    WARPSTACK_STOCK(host2dev)(device, latest, &values, sizeof values);
}

void AmdControls::adopt(const void *image, AddressRange &range) {
  std::lock_guard lock(mutex);
  if (uintptr_t record = hide(range))
    records[image] = reinterpret_cast<void *>(record);
}

void AmdControls::forget(const void *image) {
  std::lock_guard lock(mutex);
  if (auto record = records.extract(image);
      record && record.mapped() == latest) {
    readLatest();
    latest = nullptr;
  }
}

void AmdControls::forgetAll() {
  std::lock_guard lock(mutex);
  records.clear();
  latest = nullptr;
}

void AmdControls::beforeLaunch(const void *image) {
  std::lock_guard lock(mutex);
  auto record = records.find(image);
  if (record == records.end() || record->second == latest)
    return;
  readLatest();
  latest = record->second;
  writeLatest();
}

bool AmdControls::copy(void *to, const void *from, size_t bytes) {
  if (to != &values && from != &values)
    return false;
  std::lock_guard lock(mutex);
  readLatest();
  std::memcpy(to, from, std::min(bytes, sizeof values));
  if (to == &values)
    writeLatest();
  return true;
}

} // namespace warpstack::gomp
