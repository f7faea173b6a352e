// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Lexer.h"

#include "core/Text.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace gpusim::ptx {
namespace {

bool isArchitecture(std::string_view text, size_t end) {
  return text.starts_with("sm_") &&
         text.find_first_not_of("0123456789", 3) == end;
}

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isNamePart(char c) {
  return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
         c == '$';
}

/// The base prefix of a number, in lower case: 'x', 'b', 'f', 'd' or none.
char prefixOf(std::string_view number) {
  if (number.size() < 3 || number[0] != '0')
    return '\0';
  char letter = static_cast<char>(number[1] | 0x20);
  bool known = letter == 'x' || letter == 'b' || letter == 'f' || letter == 'd';
  return known ? letter : '\0';
}

/// The token at the start of `text`.
std::pair<Token::Kind, size_t> scan(std::string_view text) {
  auto at = [&](size_t i) { return i < text.size() ? text[i] : '\0'; };
  size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"')
      end += text[end] == '\\' ? 2 : 1;
    return {Token::String, std::min(end + 1, text.size())};
  }
  if (isDigit(text[0]) || (text[0] == '.' && isDigit(at(1)))) {
    auto isExponentSign = [&] {
      return (at(end) == '+' || at(end) == '-') &&
             (at(end - 1) | 0x20) == 'e' && !prefixOf(text);
    };
    // A second point starts a directive, as in `.version 6.0.target sm_50`.
    while (isNamePart(at(end)) || isExponentSign() ||
           (at(end) == '.' && text.find('.') == end))
      ++end;
    return {Token::Number, end};
  }
  if (text[0] == '.') {
    while (isNamePart(at(end)))
      ++end;
    return {Token::Directive, end};
  }
  if (isNamePart(text[0]) || (text[0] == '%' && isNamePart(at(1)))) {
    while (true) {
      // An architecture has no modifiers, so a directive may follow at once.
      if (isNamePart(at(end)) || (at(end) == '.' && !isArchitecture(text, end)))
        ++end;
      else if (at(end) == ':' && at(end + 1) == ':')
        end += 2;
      else
        return {Token::Word, end};
    }
  }
  bool isShift = text.starts_with("<<") || text.starts_with(">>");
  return {Token::Punctuation, isShift ? 2 : 1};
}

std::optional<Literal> parseNumber(std::string_view text) {
  auto digits = [&](Literal::Kind kind, size_t skip,
                    int base) -> std::optional<Literal> {
    if (auto bits = parseUnsigned(text.substr(skip), base))
      return Literal{kind, *bits};
    return std::nullopt;
  };
  if (text.ends_with('U'))
    text.remove_suffix(1);
  switch (prefixOf(text)) {
  case 'x':
    return digits(Literal::Integer, 2, 16);
  case 'b':
    return digits(Literal::Integer, 2, 2);
  case 'f':
    return digits(Literal::Single, 2, 16);
  case 'd':
    return digits(Literal::Double, 2, 16);
  default:
    break;
  }
  if (text.find_first_of(".eE") == std::string_view::npos)
    return digits(Literal::Integer, 0, text[0] == '0' ? 8 : 10);
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ptr != text.end())
    return std::nullopt;
  return Literal{Literal::Double, std::bit_cast<uint64_t>(value)};
}

struct BinaryOperator {
  std::string_view text;
  int precedence;
  uint64_t (*apply)(uint64_t, uint64_t);
};

uint64_t divide(uint64_t a, uint64_t b) {
  if (b == 0)
    throw SyntaxError("a constant is divided by zero");
  return b == UINT64_MAX ? -a
                         : static_cast<int64_t>(a) / static_cast<int64_t>(b);
}

constexpr BinaryOperator binaryOperators[] = {
    {"|", 1, [](uint64_t a, uint64_t b) { return a | b; }},
    {"^", 2, [](uint64_t a, uint64_t b) { return a ^ b; }},
    {"&", 3, [](uint64_t a, uint64_t b) { return a & b; }},
    {"<<", 4, [](uint64_t a, uint64_t b) { return a << b % 64; }},
    {">>", 4,
     [](uint64_t a, uint64_t b) -> uint64_t {
       return static_cast<int64_t>(a) >> b % 64;
     }},
    {"+", 5, [](uint64_t a, uint64_t b) { return a + b; }},
    {"-", 5, [](uint64_t a, uint64_t b) { return a - b; }},
    {"*", 6, [](uint64_t a, uint64_t b) { return a * b; }},
    {"/", 6, divide}};

/// The parsers recurse on each open bracket and on each sign.
void checkNesting(const std::vector<Token> &tokens) {
  constexpr size_t MaxNesting = 256;
  std::vector<size_t> outerDepths;
  size_t depth = 0;
  size_t signs = 0;
  for (const Token &token : tokens) {
    std::string_view text = token.text;
    if (text == "(" || text == "{") {
      outerDepths.push_back(depth);
      depth += signs + 1;
    } else if ((text == ")" || text == "}") && !outerDepths.empty()) {
      depth = outerDepths.back();
      outerDepths.pop_back();
    }
    signs = text == "+" || text == "-" || text == "~" ? signs + 1 : 0;
    if (depth + signs > MaxNesting)
      throw SyntaxError(concat("line ", token.line,
                               ": brackets and signs nest more than ",
                               MaxNesting, " deep"));
  }
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 4);
  uint32_t line = 1;
  auto skipTo = [&](size_t end) {
    std::string_view skipped = text.substr(0, end);
    line += std::ranges::count(skipped, '\n');
    text.remove_prefix(skipped.size());
  };
  while (!text.empty()) {
    if (static_cast<unsigned char>(text[0]) <= ' ') {
      line += text[0] == '\n';
      text.remove_prefix(1);
    } else if (text.starts_with("//")) {
      skipTo(text.find('\n'));
    } else if (text.starts_with("/*")) {
      skipTo(text.find("*/", 2));
      skipTo(2);
    } else {
      auto [kind, size] = scan(text);
      std::string_view spelling = text.substr(0, size);
      if (spelling == ".file") {
        // Unless a time and a size follow, it ends with the name.
        skipTo(text.find('"'));
        skipTo(text.empty() ? 0 : scan(text).second);
        if (text.substr(std::min(text.find_first_not_of(" \t"), text.size()))
                .starts_with(','))
          skipTo(text.find('\n'));
        continue;
      }
      if (spelling == ".loc") {
        skipTo(text.find('\n'));
        continue;
      }
      tokens.push_back({kind, line, spelling});
      text.remove_prefix(size);
    }
  }
  checkNesting(tokens);
  return tokens;
}

uint64_t Literal::as(Type type) const {
  if (type == pred)
    return bits != 0;
  if (type == f32 && kind == Double)
    return std::bit_cast<uint32_t>(
        static_cast<float>(std::bit_cast<double>(bits)));
  if (type == f64 && kind == Single)
    return std::bit_cast<uint64_t>(
        static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(bits))));
  return bits;
}

const Token &TokenStream::peek(size_t ahead) const {
  static constexpr Token end{Token::End, 0, "the end"};
  return ahead < rest.size() ? rest[ahead] : end;
}

const Token &TokenStream::next() {
  if (atEnd())
    fail("more text");
  const Token &token = rest.front();
  rest = rest.subspan(1);
  return token;
}

bool TokenStream::accept(std::string_view text) {
  if (!at(text))
    return false;
  next();
  return true;
}

void TokenStream::skipPast(std::string_view text) {
  while (!atEnd() && !accept(text))
    next();
}

void TokenStream::expect(std::string_view text) {
  if (!accept(text))
    fail(concat("'", text, "'"));
}

std::string_view TokenStream::expectWord() {
  if (peek().kind != Token::Word)
    fail("a name");
  return next().text;
}

uint64_t TokenStream::expectInteger() {
  Literal literal = expectConstant();
  if (literal.kind != Literal::Integer)
    fail("an integer");
  return literal.bits;
}

int64_t TokenStream::acceptOffset() {
  return at("+") || at("-") ? static_cast<int64_t>(expectInteger()) : 0;
}

void TokenStream::fail(std::string_view expected) const {
  if (atEnd())
    throw SyntaxError(concat("expected ", expected, " at the end of the text"));
  throw SyntaxError(concat("line ", peek().line, ": expected ", expected,
                           " before '", peek().text, "'"));
}

Literal TokenStream::expression(int minPrecedence) {
  Literal left = primary();
  while (left.kind == Literal::Integer) {
    const auto *op =
        std::ranges::find(binaryOperators, peek().text, &BinaryOperator::text);
    if (op == std::end(binaryOperators) || op->precedence < minPrecedence)
      break;
    next();
    left.bits = op->apply(left.bits, expression(op->precedence + 1).bits);
  }
  return left;
}

Literal TokenStream::primary() {
  if (peek().kind == Token::Number) {
    std::optional<Literal> literal = parseNumber(peek().text);
    if (!literal)
      fail("a valid number");
    next();
    return *literal;
  }
  if (accept("+"))
    return primary();
  if (accept("~"))
    return {Literal::Integer, ~primary().bits};
  if (accept("WARP_SZ"))
    return {Literal::Integer, 32};
  if (accept("-")) {
    auto [kind, bits] = primary();
    if (kind == Literal::Integer)
      return {kind, -bits};
    return {kind, bits ^ uint64_t{1} << (kind == Literal::Single ? 31 : 63)};
  }
  if (!accept("("))
    fail("a constant");
  Literal inner = expectConstant();
  expect(")");
  return inner;
}

} // namespace gpusim::ptx
