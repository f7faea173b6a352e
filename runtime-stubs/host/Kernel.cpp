// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/Kernel.h"

#include "entry-abi/FileSymbols.h"

#include <algorithm>
#include <cstring>

namespace warpstack {
namespace {

constexpr uint32_t SupportedRequirements =
    abi::WarpOwnsStack | abi::SlotPerBlock | abi::FileService | abi::WideWarps |
    abi::StacksGrowUp | abi::ArgumentsByAddress | abi::GroupContext;

Failure damaged(const std::string &what) {
  return {FailureKind::Incompatible, "its tag is damaged: " + what};
}

Failure tooNew(const std::string &what) {
  return {FailureKind::Incompatible,
          what + "; use a newer warpstack runtime, or rebuild the program"};
}

} // namespace

Status fitArguments(const Kernel &kernel,
                    std::span<const std::byte> &arguments) {
  size_t bytes = kernel.argumentBytes.value_or(arguments.size());
  if (arguments.size() < bytes)
    return Failure{FailureKind::InvalidArgument,
                   "it takes " + std::to_string(bytes) +
                       " bytes of arguments and was given " +
                       std::to_string(arguments.size())};
  arguments = arguments.first(bytes);
  return {};
}

Result<abi::Tag> parseTag(std::span<const std::byte> record) {
  if (record.size() < abi::TagHeaderBytes)
    return damaged("it has only " + std::to_string(record.size()) + " bytes");
  abi::Tag tag;
  std::memcpy(&tag, record.data(), std::min(record.size(), sizeof tag));

  if (tag.magic != abi::TagMagic)
    return damaged("wrong magic number");
  if (tag.abiVersion > abi::CurrentVersion)
    return tooNew("it has entry ABI version " + std::to_string(tag.abiVersion) +
                  ", and this runtime knows versions up to " +
                  std::to_string(abi::CurrentVersion));
  if (tag.abiVersion <= abi::UntaggedVersion)
    return damaged("version " + std::to_string(tag.abiVersion) + " has no tag");
  if (tag.size < sizeof tag || record.size() < sizeof tag)
    return damaged("it is too short for its version");
  if (tag.appendedArguments != 0 &&
      tag.appendedArguments != abi::AppendedArgumentCount)
    return damaged("it asks for " + std::to_string(tag.appendedArguments) +
                   " appended arguments");
  if (uint32_t unknown = tag.requirements & ~SupportedRequirements)
    return tooNew("it has requirements that this runtime lacks (mask " +
                  std::to_string(unknown) + ")");
  return tag;
}

Result<std::optional<abi::Tag>> readTag(Device &device, ModuleHandle module,
                                        const std::string &kernel) {
  auto variable = device.findVariable(module, abi::TagPrefix + kernel);
  WARPSTACK_TRY(variable);
  if (!*variable)
    return std::optional<abi::Tag>();

  std::byte record[sizeof(abi::Tag)];
  size_t bytes = std::min<size_t>((*variable)->bytes, sizeof record);
  WARPSTACK_TRY(device.readAside(record, (*variable)->address, bytes));
  Result<abi::Tag> tag = parseTag({record, bytes});
  WARPSTACK_TRY(tag);
  if (tag->appendedArguments && tag->traits & abi::Unbounded) {
    auto mark = device.findVariable(module, abi::FilesInImageSymbol);
    WARPSTACK_TRY(mark);
    if (*mark)
      tag->requirements |= abi::FileService;
  }
  return std::optional(*tag);
}

Status shakeHands(Device &device, ModuleHandle module) {
  auto variable = device.findVariable(module, abi::HandshakeSymbol);
  WARPSTACK_TRY(variable);
  if (!*variable)
    return {};
  uint32_t version = abi::CurrentVersion;
  return device.write((*variable)->address, &version, sizeof version);
}

} // namespace warpstack
