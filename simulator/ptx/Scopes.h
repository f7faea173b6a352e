// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Unit.h"

namespace gpusim::ptx {

/// What a name in a function body stands for.
struct Binding {
  enum Kind {
    Register,        ///< `value` is its first row.
    Parameter,       ///< Held in rows, eight bytes to each, from row `value`.
    KernelParameter, ///< `value` is an offset into the kernel's arguments.
    Local,           ///< `value` is an offset into the frame's local memory.
    Global,          ///< A variable or function: `symbol`.
    Label,           ///< `value` is the index of an instruction.
    LabelList,       ///< `value` is the index of a .branchtargets list.
    Prototype,
  };

  Kind kind = Register;
  uint64_t value = 0;
  Type type{};
  unsigned vectorLength = 1;
  /// The size of a parameter.
  uint64_t size = 0;
  const Symbol *symbol = nullptr;

  static uint32_t rowsFor(uint64_t bytes) { return (bytes + 7) / 8; }
};

/// The nested `{ }` scopes of a function. Closed ones are kept, because a
/// branch may come before its label.
class Scopes {
public:
  using Id = size_t;

  explicit Scopes(const Unit &unit) : unit(unit), scopes(1) {}

  void open();
  void close() { innermost = scopes[innermost].parent; }
  Id current() const { return innermost; }

  /// Declares `name`, or `numbered` names that start with it, each of which
  /// takes `stride` rows. Throws SyntaxError if the scope has the name already.
  void declare(std::string_view name, const Binding &binding,
               unsigned numbered = 0, unsigned stride = 0);
  std::optional<Binding> find(std::string_view name, Id from) const;

private:
  struct Family {
    Binding first;
    unsigned count;
    unsigned stride;
  };

  struct Level {
    Id parent = 0;
    std::unordered_map<std::string_view, Binding> names;
    std::unordered_map<std::string_view, Family> families;

    std::optional<Binding> find(std::string_view name) const;
  };

  const Unit &unit;
  std::deque<Level> scopes;
  Id innermost = 0;
};

} // namespace gpusim::ptx
