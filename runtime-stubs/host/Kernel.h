// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A loaded kernel, and the reading of its tag.
#pragma once

#include "entry-abi/Tag.h"
#include "runtime-stubs/host/Device.h"

#include <optional>
#include <span>
#include <string>

namespace warpstack {

struct Kernel {
  std::string name;
  FunctionHandle function = nullptr;
  /// An untagged kernel has version 1 here, and takes nothing of ours unless
  /// its adapter says so.
  abi::Tag tag;
  /// Its number in fault records.
  uint32_t id = 0;
  KernelFacts facts{};
  /// Its own frame on the hardware stack, if it has guards.
  uint64_t frameBytes = 0;
  /// Where the driver takes each of its own arguments, once they are located.
  std::vector<Parameter> parameters{};
  /// The end of those, if the tag or the driver has told.
  std::optional<size_t> argumentBytes{};

  bool needsStack() const { return tag.appendedArguments != 0; }
};

/// Asks the driver where the kernel's own arguments go. ptxas aligns an
/// argument's address and not its offset, so the tag need not agree. Fails with
/// NotFound if the driver cannot tell.
Status locateArguments(Device &device, Kernel &kernel);

/// Moves located arguments from where the members of a structure lie.
Result<std::vector<std::byte>>
placeMembers(const Kernel &kernel, std::span<const std::byte> structure);

/// Refuses too few bytes, and drops those beyond the kernel's own arguments:
/// NVIDIA's driver does not accept the padding at the end of a structure.
Status fitArguments(const Kernel &kernel,
                    std::span<const std::byte> &arguments);

/// Checks a tag record, and that this runtime can launch what it describes.
Result<abi::Tag> parseTag(std::span<const std::byte> record);

/// The tag of a kernel in a loaded module, if it has one. It also requires
/// FileService if the kernel may reach another unit that uses files.
Result<std::optional<abi::Tag>> readTag(Device &device, ModuleHandle module,
                                        const std::string &kernel,
                                        const KernelFacts &facts);

/// Tells the module's entries that their arguments will be supplied.
Status shakeHands(Device &device, ModuleHandle module);

} // namespace warpstack
