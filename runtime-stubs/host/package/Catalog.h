// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Knows which image of some packages to load for each kernel, on one device.
#pragma once

#include "runtime-stubs/host/package/Architecture.h"
#include "runtime-stubs/host/package/Container.h"

#include <string>
#include <unordered_map>

namespace warpstack::package {

/// Reads only the records' string maps. It points into the packages.
class Catalog {
public:
  struct Image {
    /// The caller's number for the package.
    uint64_t package;
    Record record;
    /// Nothing if the device or this runtime cannot use the image.
    std::optional<Rank> rank;
  };

  explicit Catalog(std::string deviceArch) : device(std::move(deviceArch)) {}

  Status add(uint64_t package, std::string_view bytes);

  /// The first candidate is the best image that lists the kernel. If none does,
  /// the candidates are the usable images that list nothing, as other packagers
  /// write them, best first. Null after the last.
  const Image *candidate(std::string_view kernel, size_t index) const;

  /// Why no candidate had the kernel: what there is, and what the device needs.
  Failure explainMiss(std::string_view kernel) const;

private:
  std::optional<Rank> rankOf(const Record &record) const;

  std::string device;
  std::vector<Image> images;
  // These index `images`.
  std::unordered_map<std::string_view, size_t> best;
  std::vector<size_t> unlisted;
};

/// Compares the image with its record's checksum, if it has one.
Status verifyChecksum(const Record &record);

} // namespace warpstack::package
