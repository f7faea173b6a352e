// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Statement.h"

#include "core/Text.h"

#include <algorithm>

namespace gpusim::ptx {
namespace {

Argument parseArgument(TokenStream &tokens, bool inCall);

std::vector<Argument> parseArguments(TokenStream &tokens, std::string_view end,
                                     bool inCall = false) {
  std::vector<Argument> arguments;
  while (!tokens.accept(end)) {
    if (!arguments.empty())
      tokens.expect(",");
    arguments.push_back(parseArgument(tokens, inCall));
  }
  return arguments;
}

Argument parseArgument(TokenStream &tokens, bool inCall) {
  Argument argument;
  if (tokens.accept("{")) {
    argument.kind = Argument::Vector;
    argument.items = parseArguments(tokens, "}");
  } else if (inCall && tokens.accept("(")) {
    argument.kind = Argument::List;
    argument.items = parseArguments(tokens, ")");
  } else if (tokens.accept("[")) {
    argument.kind = Argument::Address;
    if (tokens.peek().kind == Token::Word) {
      argument.name = tokens.expectWord();
      argument.offset = tokens.acceptOffset();
    } else {
      argument.offset = static_cast<int64_t>(tokens.expectInteger());
    }
    tokens.expect("]");
  } else if (tokens.at("!") ||
             (tokens.peek().kind == Token::Word && !tokens.at("WARP_SZ"))) {
    argument.negated = tokens.accept("!");
    argument.name = tokens.expectWord();
    argument.offset = tokens.acceptOffset();
  } else {
    argument.kind = Argument::Constant;
    argument.literal = tokens.expectConstant();
  }
  if (!tokens.accept("|"))
    return argument;
  Argument pair;
  pair.kind = Argument::Pair;
  pair.items = {argument, parseArgument(tokens, false)};
  return pair;
}

} // namespace

Statement::Statement(TokenStream &tokens) {
  if (tokens.accept("@")) {
    guard = Argument();
    guard->negated = tokens.accept("!");
    guard->name = tokens.expectWord();
  }
  modifiers = split(tokens.expectWord(), '.');
  opcode = modifiers.front();
  modifiers.erase(modifiers.begin());
  while (tokens.peek().kind == Token::Directive)
    modifiers.push_back(tokens.next().text.substr(1));
  arguments = parseArguments(tokens, ";", opcode == "call");
}

template <typename Parser>
auto Statement::takeParsed(Parser parse) {
  decltype(parse(opcode)) parsed;
  auto found = std::ranges::find_if(modifiers, [&](std::string_view modifier) {
    return (parsed = parse(modifier)).has_value();
  });
  if (found != modifiers.end())
    modifiers.erase(found);
  return parsed;
}

bool Statement::take(std::string_view modifier) {
  return takeOneOf({modifier}).has_value();
}

std::optional<unsigned>
Statement::takeOneOf(std::initializer_list<std::string_view> choices) {
  return takeParsed([&](std::string_view modifier) -> std::optional<unsigned> {
    const auto *found = std::ranges::find(choices, modifier);
    if (found == choices.end())
      return std::nullopt;
    return found - choices.begin();
  });
}

unsigned
Statement::requireOneOf(std::initializer_list<std::string_view> choices) {
  std::optional<unsigned> choice = takeOneOf(choices);
  requireForm(choice.has_value());
  return *choice;
}

void Statement::ignore(std::initializer_list<std::string_view> prefixes) {
  std::erase_if(modifiers, [&](std::string_view modifier) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
      return modifier.starts_with(prefix);
    });
  });
}

Type Statement::takeType() {
  std::optional<Type> type = takeParsed(Type::parse);
  requireForm(type && type->bits <= 64);
  return *type;
}

Space Statement::takeSpace() {
  return takeParsed(parseSpace).value_or(Space::Generic);
}

const Argument &Statement::argument(size_t index) {
  if (index >= arguments.size())
    throw SyntaxError("too few operands");
  argumentsUsed = std::max(argumentsUsed, index + 1);
  return arguments[index];
}

void Statement::checkAllUsed() const {
  if (!modifiers.empty())
    throw SyntaxError(concat("unexpected modifier '.", modifiers.front(), "'"));
  if (argumentsUsed != arguments.size())
    throw SyntaxError("too many operands");
}

void requireForm(bool valid) {
  if (!valid)
    throw SyntaxError("no such form of this operation");
}

} // namespace gpusim::ptx
