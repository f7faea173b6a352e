// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/ptx/Ptx.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace warpstack::gcc::nvptx {
namespace {

/// `code` is one line without its comment.
void classify(std::string_view code, Statement &statement) {
  if (code.empty())
    return;
  if (code.ends_with(':')) {
    statement.kind = Statement::Label;
    statement.operands.emplace_back(code.substr(0, code.size() - 1));
    return;
  }
  bool declares = code.starts_with(".reg") || code.starts_with(".local");
  if (code.starts_with('.') && !declares)
    return;
  if (code.find(';') != code.size() - 1 || code.starts_with('{')) {
    statement.kind = Statement::Opaque;
    return;
  }
  code = trim(code.substr(0, code.size() - 1));
  if (declares) {
    std::string_view names = code.substr(code.find_last_of(Blanks) + 1);
    statement.kind = Statement::Declaration;
    statement.opcode = trim(code.substr(0, code.size() - names.size()));
    statement.operands = splitOperands(names.substr(0, names.find('[')));
    return;
  }
  statement.kind = Statement::Instruction;
  if (code.starts_with('@'))
    statement.guard = takeWord(code);
  statement.opcode = takeWord(code);
  statement.operands = splitOperands(code);
}

/// Consumes `text` up to the brace that ends a block, or else to its end.
Statements parseUntilBrace(std::string_view &text, bool inBlock) {
  Statements statements;
  while (!text.empty()) {
    const char *start = text.data();
    std::string_view line = takeLine(text);
    std::string_view code = trim(line.substr(0, line.find("//")));
    if (inBlock && code == "}")
      break;
    Statement &statement = statements.emplace_back();
    if (trim(line) == "// #APP") {
      statement.kind = Statement::Opaque;
      while (!text.empty() && trim(takeLine(text)) != "// #NO_APP") {
      }
    } else if (code == "{") {
      statement.kind = Statement::Block;
      statement.inner = parseUntilBrace(text, /*inBlock=*/true);
    } else {
      classify(code, statement);
    }
    statement.text.assign(start, text.begin());
  }
  return statements;
}

bool isNameLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_' ||
         letter == '$';
}

} // namespace

bool Statement::is(std::string_view name) const {
  return kind == Instruction && opcode.starts_with(name) &&
         (opcode.size() == name.size() || opcode[name.size()] == '.');
}

const Statement *Statement::call() const {
  auto found = std::ranges::find_if(inner, [](const Statement &statement) {
    return statement.is("call") && !statement.operands.empty();
  });
  return found == inner.end() ? nullptr : &*found;
}

const std::string &Statement::callee() const {
  return operands[operands.size() > 1 && operands[0].starts_with('(')];
}

Statements parse(std::string_view text) {
  return parseUntilBrace(text, /*inBlock=*/false);
}

std::string print(const Statements &statements) {
  std::string text;
  for (const Statement &statement : statements)
    text += statement.text;
  return text;
}

std::vector<std::string_view> namesIn(std::string_view text) {
  std::vector<std::string_view> names;
  for (size_t start = 0; start < text.size();) {
    size_t end = start + 1;
    if (text[start] == '%' || isNameLetter(text[start])) {
      while (end < text.size() && isNameLetter(text[end]))
        ++end;
      names.push_back(text.substr(start, end - start));
    }
    start = end;
  }
  return names;
}

void append(Statements &statements, std::string_view pattern,
            std::initializer_list<Field> fields) {
  std::ranges::move(parse(fill(pattern, fields)),
                    std::back_inserter(statements));
}

std::string withoutRedeclarations(std::string_view text) {
  auto declares = [](std::string_view line) {
    return line.starts_with("// BEGIN GLOBAL FUNCTION DECL: ") ||
           line.starts_with("// BEGIN GLOBAL VAR DECL: ");
  };
  std::set<std::string_view> markers;
  for (std::string_view rest = text; !rest.empty();)
    if (std::string_view line = takeLine(rest);
        declares(line) && rest.starts_with(".visible"))
      markers.insert(line);
  std::string kept;
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    if (declares(line) && trim(text).starts_with(".extern") &&
        !markers.insert(line).second)
      takeLine(text);
    else
      kept += line;
  }
  return kept;
}

std::string defineBytes(std::string_view symbol, std::string_view bytes,
                        bool visible) {
  return fill(R"(

// BEGIN <scope>VAR DEF: <symbol>
<linkage>.global .align 8 .u8 <symbol>[<size>] = { <values> };
)",
              {{"scope", visible ? "GLOBAL " : ""},
               {"linkage", visible ? ".visible " : ""},
               {"symbol", symbol},
               {"size", bytes.size()},
               {"values", listBytes(bytes)}});
}

} // namespace warpstack::gcc::nvptx
