// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Unit.h"

#include "core/Storage.h"
#include "core/Text.h"

#include <bit>

namespace gpusim::ptx {
namespace {

/// The space that a token declares a variable of static duration in, if any.
std::optional<Space> staticSpace(const Token &token) {
  if (token.kind != Token::Directive)
    return std::nullopt;
  std::optional<Space> space = parseSpace(token.text.substr(1));
  return space == Space::Local || space == Space::Param ? std::nullopt : space;
}

class Parser {
public:
  explicit Parser(Unit &unit) : unit(unit), tokens(unit.tokens) {}

  void parse() {
    parseHeader();
    while (!tokens.atEnd())
      parseItem();
  }

private:
  void parseHeader();
  void parseItem();
  void declare(Symbol &symbol);
  std::vector<Variable *> parseVariables(Linkage linkage, bool isExtern);
  void parseInitializer(Variable &variable, Type type);
  void parseAddress(Variable &variable, unsigned size, unsigned shift);
  void parseFunction(Linkage linkage);
  std::vector<Declaration> parseParameters();
  void parseTuning(Function &function);
  void parseBody(Function &function);

  Unit &unit;
  TokenStream tokens;
};

void Parser::parseHeader() {
  tokens.expect(".version");
  tokens.expectConstant();
  tokens.expect(".target");
  do {
    std::string_view name = tokens.expectWord();
    if (!name.starts_with("sm_"))
      continue;
    unit.targetIsExact = name.ends_with('a');
    name = name.substr(3, name.find_last_of("0123456789") - 2);
    unit.target = parseUnsigned(name).value_or(0);
  } while (tokens.accept(","));
  if (unit.target == 0)
    tokens.fail("an architecture");
  // ptxas takes a unit without it for one of 64 bits too, with a warning.
  if (tokens.accept(".address_size"))
    tokens.expect("64");
}

void Parser::parseItem() {
  if (tokens.accept(";"))
    return;
  if (tokens.accept(".pragma"))
    return tokens.skipPast(";");
  if (tokens.accept(".section"))
    return tokens.skipPast("}");
  if (tokens.accept(".alias")) {
    std::string_view alias = tokens.expectWord();
    tokens.expect(",");
    unit.aliases.emplace_back(alias, tokens.expectWord());
    return;
  }

  Linkage linkage = Linkage::Internal;
  bool isExtern = tokens.accept(".extern");
  if (isExtern || tokens.accept(".visible"))
    linkage = Linkage::Visible;
  else if (tokens.accept(".weak") || tokens.accept(".common"))
    linkage = Linkage::Weak;

  if (tokens.at(".func") || tokens.at(".entry"))
    return parseFunction(linkage);
  for (Variable *variable : parseVariables(linkage, isExtern))
    declare(*variable);
}

void Parser::declare(Symbol &symbol) {
  Symbol *&known = unit.names[symbol.name];
  if (known && known->defined && symbol.defined)
    throw SyntaxError(concat("'", symbol.name, "' is defined twice"));
  if (!known || symbol.defined)
    known = &symbol;
}

std::vector<Variable *> Parser::parseVariables(Linkage linkage, bool isExtern) {
  std::optional<Space> space = staticSpace(tokens.peek());
  if (!space)
    tokens.fail("a declaration");
  tokens.next();
  Declaration common = parseDeclarationType(tokens);
  std::vector<Variable *> declared;
  do {
    Declaration declaration = parseDeclarator(tokens, common);
    Variable &variable = unit.variables.emplace_back();
    variable.name = declaration.name;
    variable.linkage = linkage;
    variable.defined = !isExtern;
    variable.space = *space;
    variable.alignment = declaration.alignment;
    variable.managed = declaration.managed;
    variable.unsized = isExtern && declaration.elements == 0;
    if (*space != Space::Shared && tokens.accept("="))
      parseInitializer(variable, declaration.type);
    variable.size =
        declaration.elements ? declaration.size() : variable.initializer.size();
    if (variable.initializer.size() > variable.size)
      tokens.fail("a shorter initializer");
    declared.push_back(&variable);
  } while (tokens.accept(","));
  tokens.expect(";");
  return declared;
}

void Parser::parseInitializer(Variable &variable, Type type) {
  if (tokens.accept("{")) {
    while (!tokens.accept("}")) {
      parseInitializer(variable, type);
      if (!tokens.at("}"))
        tokens.expect(",");
    }
    return;
  }
  uint64_t value = 0;
  if (tokens.peek().kind == Token::Word) {
    parseAddress(variable, type.bytes(), 0);
  } else {
    value = tokens.expectConstant().as(type);
    // `0xff00(name)` selects one byte of an address.
    if (tokens.accept("(")) {
      parseAddress(variable, 1, std::countr_zero(value) % 64);
      tokens.expect(")");
    }
  }
  for (unsigned i = 0; i < type.bytes(); ++i, value >>= 8)
    variable.initializer.push_back(value);
}

void Parser::parseAddress(Variable &variable, unsigned size, unsigned shift) {
  // Global and constant addresses are generic ones already.
  bool generic = tokens.accept("generic");
  if (generic)
    tokens.expect("(");
  std::string_view name = tokens.expectWord();
  if (generic)
    tokens.expect(")");
  variable.relocations.push_back({variable.initializer.size(),
                                  std::min(size, 8U), shift, name,
                                  tokens.acceptOffset()});
}

void Parser::parseFunction(Linkage linkage) {
  Function &function = unit.functions.emplace_back();
  function.isFunction = true;
  function.linkage = linkage;
  function.unit = &unit;
  function.isKernel = tokens.next().text == ".entry";
  function.results = parseParameters();
  function.name = tokens.expectWord();
  function.parameters = parseParameters();
  parseTuning(function);
  if (!tokens.accept(";"))
    parseBody(function);
  declare(function);
}

std::vector<Declaration> Parser::parseParameters() {
  std::vector<Declaration> parameters;
  if (!tokens.accept("(") || tokens.accept(")"))
    return parameters;
  do {
    bool inRegister = tokens.accept(".reg");
    if (!inRegister)
      tokens.expect(".param");
    parameters.push_back(parseDeclarator(tokens, parseDeclarationType(tokens)));
    parameters.back().inRegister = inRegister;
  } while (tokens.accept(","));
  tokens.expect(")");
  return parameters;
}

void Parser::parseTuning(Function &function) {
  while (tokens.peek().kind == Token::Directive) {
    std::string_view directive = tokens.next().text;
    if (directive == ".pragma") {
      tokens.skipPast(";");
      continue;
    }
    std::array<unsigned, 3> values{1, 1, 1};
    for (unsigned &value : values) {
      if (tokens.peek().kind == Token::Number)
        value = tokens.expectInteger();
      if (!tokens.accept(","))
        break;
    }
    if (directive == ".reqntid")
      function.requiredThreads = values;
    if (directive == ".reqntid" || directive == ".maxntid")
      function.maxThreads = values[0] * values[1] * values[2];
  }
}

void Parser::parseBody(Function &function) {
  tokens.expect("{");
  const Token *begin = tokens.position();
  for (unsigned depth = 1; depth != 0;) {
    if (staticSpace(tokens.peek())) {
      for (Variable *variable : parseVariables(Linkage::Internal, false))
        function.statics.push_back(variable);
      continue;
    }
    std::string_view text = tokens.next().text;
    depth += (text == "{") - (text == "}");
  }
  function.body = {begin, tokens.position() - 1};
  function.defined = true;
}

} // namespace

Declaration parseDeclarationType(TokenStream &tokens) {
  Declaration declaration;
  bool describesPointee = false;
  while (tokens.peek().kind == Token::Directive) {
    std::string_view name = tokens.next().text.substr(1);
    if (std::optional<Type> type = Type::parse(name)) {
      declaration.type = *type;
    } else if (name == "align") {
      uint64_t alignment = tokens.expectInteger();
      if (!std::has_single_bit(alignment))
        tokens.fail("an alignment that is a power of two");
      if (!describesPointee)
        declaration.alignment = alignment;
    } else if (name == "v2" || name == "v4") {
      declaration.vectorLength = name[1] - '0';
    } else if (name == "attribute") {
      declaration.managed = tokens.peek(1).text == ".managed";
      tokens.skipPast(")");
    } else if (name == "ptr") {
      describesPointee = true;
    } else if (!describesPointee || !parseSpace(name)) {
      tokens.fail(concat("a type, not '.", name, "',"));
    }
  }
  if (declaration.type.bits == 0)
    tokens.fail("a type");
  declaration.alignment = std::max(declaration.alignment, declaration.size());
  return declaration;
}

Declaration parseDeclarator(TokenStream &tokens, Declaration declaration) {
  declaration.name = tokens.expectWord();
  if (tokens.accept("<")) {
    declaration.numbered = tokens.expectInteger();
    tokens.expect(">");
  }
  while (tokens.accept("[")) {
    declaration.elements *= tokens.at("]") ? 0 : tokens.expectInteger();
    tokens.expect("]");
  }
  return declaration;
}

Unit::Unit(std::string source)
    : text(std::move(source)), tokens(tokenize(text)) {
  Parser(*this).parse();
}

} // namespace gpusim::ptx
