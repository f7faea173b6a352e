// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The packages that a loader draws on.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>

namespace warpstack::package {

/// A library's package may come and go while loaders use the set, so its bytes
/// may be read only under the mutex. Never call the driver under it: the driver
/// opens libraries, and a library's constructor may be waiting to register.
struct PackageSet {
  /// The packages that host objects have registered. It is never destroyed,
  /// since their destructors may run after this library's.
  static PackageSet &embedded() {
    static auto *set = new PackageSet;
    return *set;
  }

  void add(std::string_view bytes) {
    std::lock_guard lock(mutex);
    packages.emplace(++changes, bytes);
  }

  void remove(const void *bytes) {
    std::lock_guard lock(mutex);
    changes += std::erase_if(packages, [&](const auto &package) {
      return package.second.data() == bytes;
    });
  }

  std::mutex mutex;
  /// By a number that is never used again, in the order of arrival.
  std::map<uint64_t, std::string_view> packages;
  uint64_t changes = 0;
};

} // namespace warpstack::package
