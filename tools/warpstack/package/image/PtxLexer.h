// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Splits PTX into tokens. Packing ready images spends most of its time here.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

namespace warpstack::package {

class PtxLexer {
public:
  explicit PtxLexer(llvm::StringRef text)
      : begin(text.begin()), cursor(begin), end(text.end()) {}

  /// The first character of the next token, or NUL at the end.
  char peek() {
    do
      cursor = skipWhile(cursor, Space);
    while (cursor != end && *cursor == '/' && skipComment());
    return cursor == end ? '\0' : *cursor;
  }

  /// A word, a string or one other character. Empty at the end.
  llvm::StringRef next() {
    char first = peek();
    const char *start = cursor;
    if (is(first, Word))
      cursor = skipWhile(cursor + 1, Word);
    else if (first == '"')
      cursor = after('"', cursor + 1);
    else if (cursor != end)
      ++cursor;
    return {start, static_cast<size_t>(cursor - start)};
  }

  /// Takes a small decimal number and its comma, if they come next. Anything
  /// else is left for `next`.
  std::optional<unsigned> takeListedNumber() {
    const char *start = skipWhile(cursor, Space);
    const char *last = start;
    unsigned number = 0;
    for (; last != end && llvm::isDigit(*last); ++last)
      number = 10 * number + (*last - '0');
    size_t digits = last - start;
    bool octal = digits > 1 && *start == '0';
    if (digits == 0 || digits > 9 || octal || last == end || *last != ',')
      return std::nullopt;
    cursor = last + 1;
    return number;
  }

  /// Skips to the end of a block whose "{" has been read.
  bool skipBlock() {
    for (unsigned depth = 1; depth > 0;) {
      cursor = findDelimiter(cursor);
      if (cursor == end)
        return false;
      if (*cursor == '"') {
        cursor = after('"', cursor + 1);
      } else if (*cursor != '/' || !skipComment()) {
        depth += (*cursor == '{') - (*cursor == '}');
        ++cursor;
      }
    }
    return true;
  }

  llvm::Error error(const llvm::Twine &what) const {
    return llvm::createStringError(
        "line " + llvm::Twine(std::count(begin, cursor, '\n') + 1) +
        " of the PTX: " + what);
  }

private:
  enum Kind : uint8_t { Other, Space, Word };

  static bool is(char c, Kind kind) {
    static constexpr auto Kinds = [] {
      std::array<Kind, 256> kinds{};
      for (unsigned char space : std::string_view(" \t\n\v\f\r"))
        kinds[space] = Space;
      for (unsigned char letter :
           std::string_view("abcdefghijklmnopqrstuvwxyz0123456789"
                            "ABCDEFGHIJKLMNOPQRSTUVWXYZ_$%.-"))
        kinds[letter] = Word;
      return kinds;
    }();
    return Kinds[static_cast<unsigned char>(c)] == kind;
  }

  const char *skipWhile(const char *from, Kind kind) const {
    while (from != end && is(*from, kind))
      ++from;
    return from;
  }

  /// The next character that matters within a block. Bodies are most of an
  /// image, so this passes over them a vector at a time.
  const char *findDelimiter(const char *from) const {
    using Chunk [[gnu::vector_size(16)]] = char;
    auto delimits = [](auto c) {
      return (c == '{') | (c == '}') | (c == '/') | (c == '"');
    };
    for (Chunk chunk; size_t(end - from) >= sizeof chunk;
         from += sizeof chunk) {
      std::memcpy(&chunk, from, sizeof chunk);
      auto halves = std::bit_cast<std::array<uint64_t, 2>>(delimits(chunk));
      if (halves[0])
        return from + std::countr_zero(halves[0]) / 8;
      if (halves[1])
        return from + 8 + std::countr_zero(halves[1]) / 8;
    }
    return std::find_if(from, end, delimits);
  }

  const char *after(char wanted, const char *from) const {
    const void *found = std::memchr(from, wanted, end - from);
    return found ? static_cast<const char *>(found) + 1 : end;
  }

  /// The cursor is at a "/".
  bool skipComment() {
    llvm::StringRef rest(cursor, end - cursor);
    if (rest.starts_with("//"))
      cursor = after('\n', cursor);
    else if (rest.consume_front("/*"))
      cursor = end - rest.split("*/").second.size();
    else
      return false;
    return true;
  }

  const char *begin;
  const char *cursor;
  const char *end;
};

} // namespace warpstack::package
