// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/entries/Records.h"

#include "entry-abi/SymbolTable.h"

#include <bit>

namespace warpstack::gcc {
namespace {

template <typename Plain>
std::string bytesOf(const Plain &value) {
  static_assert(std::endian::native == std::endian::little &&
                std::has_unique_object_representations_v<Plain>);
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

/// FNV-1a. Unlike std::hash, it is the same in every build.
uint64_t fingerprint(const std::string &bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : bytes)
    hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

} // namespace

abi::Tag plainTag() {
  return {.ownArguments = 1, .ownArgumentBytes = sizeof(uint64_t)};
}

abi::Tag stackTag(const StackNeed &need, uint32_t reservedBytes) {
  abi::Tag tag = plainTag();
  tag.appendedArguments = abi::AppendedArgumentCount;
  // libgomp's workers never return to the entry, to give a slot back.
  tag.requirements = abi::WarpOwnsStack | abi::SlotPerBlock;
  if (need.unbounded)
    tag.traits |= abi::Unbounded | abi::Grows;
  if (need.recursive)
    tag.traits |= abi::Recursive;
  tag.knownStackBytes = need.knownBytes;
  tag.reservedStackBytes = reservedBytes;
  return tag;
}

Record tagRecord(const std::string &kernel, const abi::Tag &tag) {
  return {abi::TagPrefix + kernel, bytesOf(tag)};
}

Record symbolTableRecord(const std::vector<std::string> &kernels) {
  std::string names;
  for (const std::string &kernel : kernels)
    names += kernel + '\0';
  abi::SymbolTableHeader header;
  header.count = kernels.size();
  header.nameBytes = names.size();
  // No two units of an image have a kernel of the same name.
  return {abi::SymbolTablePrefix + std::to_string(fingerprint(names)),
          bytesOf(header) + names};
}

} // namespace warpstack::gcc
