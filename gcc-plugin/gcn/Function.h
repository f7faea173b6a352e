// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One function's assembly, cut where checks and entries go in.
#pragma once

#include "gcc-plugin/core/Unit.h"
#include "gcc-plugin/gcn/Assembly.h"

namespace warpstack::gcc::gcn {

struct Function {
  const EmittedFunction *source = nullptr;
  /// As the assembly spells it.
  std::string name;
  /// Saved registers, locals and outgoing arguments.
  uint64_t frameBytes = 0;
  uint64_t outgoingBytes = 0;
  /// Otherwise a check that fails reports an overflow.
  bool grows = false;

  /// All that comes before the first instruction, a kernel's descriptor too.
  Lines header;
  /// Up to the last instruction.
  Lines body;
  /// Code that only failed checks reach.
  std::string coldPaths;
  Lines trailer;

  bool isKernel() const { return source->role != EmittedFunction::Ordinary; }
  bool has(std::string_view instruction) const;
};

/// Reports an error if the text has an unknown form.
std::optional<Function> parseFunction(const EmittedFunction &source);

/// `prologue` goes before the body.
std::string printFunction(const Function &function,
                          const std::string &prologue);

} // namespace warpstack::gcc::gcn
