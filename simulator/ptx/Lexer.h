// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Type.h"

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpusim::ptx {

/// Text that is not PTX, or not PTX that the simulator knows.
class SyntaxError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

struct Token {
  /// A word includes its suffixes: `ld.global.u32` and `%tid.x` are one each.
  enum Kind : uint8_t { Word, Directive, Number, String, Punctuation, End };

  Kind kind;
  uint32_t line;
  std::string_view text;
};

/// Drops comments and line-number directives. The tokens point into `text`.
std::vector<Token> tokenize(std::string_view text);

struct Literal {
  enum Kind : uint8_t { Integer, Single, Double };

  Kind kind = Integer;
  uint64_t bits = 0;

  /// The bit pattern that this literal has as an operand of `type`.
  uint64_t as(Type type) const;
};

/// Reads tokens in order. The `expect` methods throw SyntaxError.
class TokenStream {
public:
  explicit TokenStream(std::span<const Token> tokens) : rest(tokens) {}

  bool atEnd() const { return rest.empty(); }
  const Token &peek(size_t ahead = 0) const;
  const Token &next();
  bool at(std::string_view text) const { return peek().text == text; }
  bool accept(std::string_view text);
  void skipPast(std::string_view text);
  const Token *position() const { return rest.data(); }

  void expect(std::string_view text);
  std::string_view expectWord();
  /// Evaluates a constant expression.
  Literal expectConstant() { return expression(0); }
  uint64_t expectInteger();
  /// Evaluates the `+ 8` or `- 8` after a name, if there is one.
  int64_t acceptOffset();

  [[noreturn]] void fail(std::string_view expected) const;

private:
  Literal expression(int minPrecedence);
  Literal primary();

  std::span<const Token> rest;
};

} // namespace gpusim::ptx
