// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading and writing PTX as GCC prints it: one statement a line.
#pragma once

#include "gcc-plugin/core/Text.h"

namespace warpstack::gcc::nvptx {

struct Statement {
  enum Kind {
    /// Comments, blank lines, .loc and the like.
    Inert,
    Label,
    /// A .reg or .local. `opcode` is all but the names, which are the operands.
    Declaration,
    Instruction,
    /// Braces and what they hold, which is in `inner`.
    Block,
    /// Inline assembly, or a line that is not understood. It may read any
    /// register and go to any label that it names.
    Opaque,
  };

  Kind kind = Inert;
  /// Whole lines, with their line ends.
  std::string text;
  /// Such as "@!%r1".
  std::string guard;
  std::string opcode;
  /// A label's is its name.
  std::vector<std::string> operands;
  std::vector<Statement> inner;
  /// It may run inside a simd region, where each lane has values of its own.
  bool inLanes = false;

  /// Whether it is an instruction such as `name` or `name`.u64.
  bool is(std::string_view name) const;
  bool mentions(std::string_view part) const {
    return text.find(part) != std::string::npos;
  }
  /// The call instruction of a block that makes a call, or null.
  const Statement *call() const;
  /// Of a call instruction: a symbol or a register.
  const std::string &callee() const;
};

using Statements = std::vector<Statement>;

Statements parse(std::string_view text);
std::string print(const Statements &statements);

/// The registers, labels and symbols in `text`, as views of it.
std::vector<std::string_view> namesIn(std::string_view text);

/// Parses the filled pattern onto the end of `statements`.
void append(Statements &statements, std::string_view pattern,
            std::initializer_list<Field> fields = {});

/// A unit's text, less each `.extern` that repeats another declaration.
std::string withoutRedeclarations(std::string_view text);

/// The definition of a constant in global memory, with the marker by which
/// nvptx-none-ld knows it.
std::string defineBytes(std::string_view symbol, std::string_view bytes,
                        bool visible);

} // namespace warpstack::gcc::nvptx
