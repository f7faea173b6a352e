// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Lexer.h"

namespace gpusim::ptx {

/// An operand as it is written.
struct Argument {
  enum Kind {
    Name,     ///< `name`, `!name` or `name+offset`
    Constant, ///< `literal`
    Address,  ///< `[name+offset]` or `[offset]`
    Vector,   ///< `{items}`
    Pair,     ///< `item|item`
    List,     ///< `(items)`, in a call
  };

  Kind kind = Name;
  std::string_view name;
  bool negated = false;
  int64_t offset = 0;
  Literal literal;
  std::vector<Argument> items;
};

/// One instruction as it is written. Decoding takes its modifiers and reads its
/// arguments; if any are left over, the instruction is unknown.
class Statement {
public:
  Statement() = default;
  /// Reads up to and including the semicolon. Throws SyntaxError, as do the
  /// other methods.
  explicit Statement(TokenStream &tokens);

  bool take(std::string_view modifier);
  /// Returns the position, among `choices`, of the modifier that was taken.
  std::optional<unsigned>
  takeOneOf(std::initializer_list<std::string_view> choices);
  unsigned requireOneOf(std::initializer_list<std::string_view> choices);
  /// Takes every modifier that starts with one of the prefixes.
  void ignore(std::initializer_list<std::string_view> prefixes);
  Type takeType();
  Space takeSpace();

  size_t arity() const { return arguments.size(); }
  const Argument &argument(size_t index);

  void checkAllUsed() const;

  std::string_view opcode;
  std::optional<Argument> guard;

private:
  template <typename Parser>
  auto takeParsed(Parser parse);

  std::vector<std::string_view> modifiers;
  std::vector<Argument> arguments;
  size_t argumentsUsed = 0;
};

/// Refuses the statement being decoded unless its types and modifiers are a
/// valid combination.
void requireForm(bool valid);

} // namespace gpusim::ptx
