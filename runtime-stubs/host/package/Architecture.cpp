// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/package/Architecture.h"

#include "entry-abi/AmdProcessors.h"
#include "runtime-stubs/host/package/Container.h"

#include <charconv>

namespace warpstack::package {
namespace {

/// Above the rank of any PTX.
constexpr Rank MachineCode = 1U << 20;

struct Capability {
  /// Ten times the major version, plus the minor.
  uint16_t number = 0;
  /// "a" ties an image to one architecture, and "f" to one major version.
  std::string_view suffix;
};

std::optional<Capability> parseNvidia(std::string_view arch) {
  if (!arch.starts_with("sm_"))
    return std::nullopt;
  Capability capability;
  const char *end = arch.data() + arch.size();
  auto parsed = std::from_chars(arch.data() + 3, end, capability.number);
  if (parsed.ec != std::errc())
    return std::nullopt;
  capability.suffix = {parsed.ptr, end};
  return capability;
}

std::optional<Rank> rankNvidia(std::string_view imageArch,
                               std::string_view deviceArch, bool isPtx) {
  std::optional<Capability> image = parseNvidia(imageArch);
  std::optional<Capability> device = parseNvidia(deviceArch);
  if (!image || !device || image->number > device->number)
    return std::nullopt;
  bool portable = isPtx && image->suffix.empty();
  if ((!portable && image->number / 10 != device->number / 10) ||
      (image->suffix == "a" && image->number != device->number))
    return std::nullopt;
  return (isPtx ? 0 : MachineCode) + 2 * image->number + !image->suffix.empty();
}

/// An image that leaves out a setting, as gfx90a does xnack+, runs with either.
/// Code for a generic processor comes after any for the device's own.
std::optional<Rank> rankAmd(std::string_view image, std::string_view device) {
  std::string_view wanted = image.substr(0, image.find(':'));
  std::string_view own = device.substr(0, device.find(':'));
  if (wanted.empty() || (wanted != own && wanted != abi::genericTargetOf(own)))
    return std::nullopt;
  std::optional<Rank> rank = wanted == own ? MachineCode : MachineCode / 2;
  forEachItem(image.substr(wanted.size()), ':', [&](std::string_view setting) {
    if (rank && device.find(setting) != std::string_view::npos)
      ++*rank;
    else
      rank.reset();
  });
  return rank;
}

} // namespace

std::optional<Rank> rankMachineCode(std::string_view image,
                                    std::string_view device) {
  return device.starts_with("gfx") ? rankAmd(image, device)
                                   : rankNvidia(image, device, false);
}

std::optional<Rank> rankPtx(std::string_view image, std::string_view device) {
  return rankNvidia(image, device, true);
}

} // namespace warpstack::package
