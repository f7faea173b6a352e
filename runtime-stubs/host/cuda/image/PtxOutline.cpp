// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/image/PtxOutline.h"

#include "runtime-stubs/host/cuda/image/Bytes.h"

#include <charconv>
#include <utility>

namespace warpstack::cuda {
namespace {

constexpr size_t AnyPointer = 0;

bool continuesWord(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '$';
}

/// Words, directives and parentheses. A word ends at a dot.
class Tokens {
public:
  explicit Tokens(std::string_view text) : rest(text) {}

  /// Empty at the end.
  std::string_view next() {
    using namespace std::string_view_literals;
    while (!rest.empty()) {
      char first = rest.front();
      if (first == '(' || first == ')')
        return take(1);
      if (continuesWord(first) || first == '.' || first == '%')
        return take(
            std::find_if_not(rest.begin() + 1, rest.end(), continuesWord) -
            rest.begin());
      if (rest.starts_with("//"))
        take(rest.find_first_of("\n\0"sv));
      else if (rest.starts_with("/*"))
        take(rest.find("*/"));
      else if (take(1) == "\"")
        rest = slice(slice(rest, rest.find('"')), 1);
    }
    return {};
  }

  /// The name that follows a directive or a call, after any result.
  std::string_view nextName() {
    int depth = 0;
    std::string_view token = next();
    for (; !token.empty(); token = next()) {
      if (token == "(" || token == ")")
        depth += token == "(" ? 1 : -1;
      else if (depth == 0 && !token.starts_with('.'))
        break;
    }
    return token;
  }

private:
  std::string_view take(size_t count) {
    return std::exchange(rest, slice(rest, count)).substr(0, count);
  }

  std::string_view rest;
};

std::vector<uint32_t> readAlignments(Tokens tokens) {
  std::vector<uint32_t> alignments;
  if (tokens.next() != "(")
    return alignments;
  bool describesPointee = false;
  for (auto token = tokens.next(); !token.empty() && token != ")";
       token = tokens.next()) {
    if (token == ".param") {
      alignments.push_back(0);
      describesPointee = false;
    } else if (token == ".ptr") {
      describesPointee = true;
    } else if (token == ".align" && !describesPointee && !alignments.empty()) {
      token = tokens.next();
      std::from_chars(token.begin(), token.end(), alignments.back());
    }
  }
  return alignments;
}

} // namespace

void PtxOutline::add(std::string_view text) {
  Tokens tokens(text);
  size_t current = AnyPointer;
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == ".func" || token == ".entry") {
      std::string_view name = tokens.nextName();
      current = functions.try_emplace(name, calls.size()).first->second;
      calls.resize(functions.size() + 1);
      if (token == ".entry")
        alignments[name] = readAlignments(tokens);
    } else if (token == "call") {
      auto callee = functions.find(tokens.nextName());
      calls[current].callees.push_back(
          callee == functions.end() ? AnyPointer : callee->second);
    } else if (token == ".alias") {
      auto alias = functions.find(tokens.next());
      auto target = functions.find(tokens.next());
      if (alias != functions.end() && target != functions.end())
        calls[alias->second].callees.push_back(target->second);
    } else if (auto named = functions.find(token);
               named != functions.end() && !alignments.contains(token)) {
      calls[AnyPointer].callees.push_back(named->second);
    }
  }
}

} // namespace warpstack::cuda
