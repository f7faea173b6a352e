// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a cubin says of the hardware stack. The layouts are undocumented; they
// are those that ptxas and nvlink 12 and 13 write.
#pragma once

#include "runtime-stubs/host/cuda/image/CallGraph.h"

#include <elf.h>
#include <map>
#include <string_view>
#include <unordered_map>

namespace warpstack::cuda {

/// Whatever is damaged counts as absent.
class Cubin {
public:
  explicit Cubin(std::string_view file);

  /// What `ptxas -lineinfo` kept.
  std::vector<std::string_view> texts() const;

  /// ptxas may be given a whole program. It then copies each function into
  /// the kernels that reach it, and records none of the calls. This has
  /// those kernels' frames, and for each function the largest of any copy.
  std::unordered_map<std::string_view, uint64_t> framesOfCopies() const;

  /// For a cubin with no copies: a node for each symbol, and then those of
  /// pointers. Empty if it records no calls.
  std::vector<CallNode> calls() const;
  /// Empty for any other kind of symbol.
  std::string_view functionName(size_t index) const;

private:
  /// A section, and an offset in it.
  using Place = std::pair<unsigned, uint64_t>;

  std::map<Place, std::string_view> findCopies() const;
  std::string_view contents(const Elf64_Shdr &section) const;
  std::string_view nameOf(const Elf64_Shdr &section) const;
  std::string_view sectionNamed(std::string_view name) const;
  size_t symbolCount() const { return symbols.size() / sizeof(Elf64_Sym); }
  Elf64_Sym symbol(size_t index) const;

  std::string_view file;
  std::vector<Elf64_Shdr> sections;
  std::string_view sectionNames, symbols, symbolNames;
};

} // namespace warpstack::cuda
