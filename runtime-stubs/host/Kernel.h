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
  /// What its guards allow, or zero.
  uint64_t hardwareStackBytes = 0;
  /// Of its own arguments, if the tag or the driver has told.
  std::optional<size_t> argumentBytes{};

  bool needsStack() const { return tag.appendedArguments != 0; }
};

/// Refuses too few bytes, and drops those beyond the kernel's own arguments:
/// NVIDIA's driver does not accept the padding at the end of a structure.
Status fitArguments(const Kernel &kernel,
                    std::span<const std::byte> &arguments);

/// Checks a tag record, and that this runtime can launch what it describes.
Result<abi::Tag> parseTag(std::span<const std::byte> record);

/// The tag of a kernel in a loaded module, if it has one. It also requires
/// FileService if the kernel may reach another unit that uses files.
Result<std::optional<abi::Tag>> readTag(Device &device, ModuleHandle module,
                                        const std::string &kernel);

/// Tells the module's entries that their arguments will be supplied.
Status shakeHands(Device &device, ModuleHandle module);

} // namespace warpstack
