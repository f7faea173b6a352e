// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Ptx.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace warpstack::gcc::nvptx {
namespace {

constexpr std::string_view Blanks = " \t\n";
constexpr size_t None = std::string_view::npos;

std::string_view trim(std::string_view text) {
  size_t start = text.find_first_not_of(Blanks);
  if (start == None)
    return {};
  return text.substr(start, text.find_last_not_of(Blanks) + 1 - start);
}

std::string_view takeLine(std::string_view &text) {
  std::string_view line =
      text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::string_view takeWord(std::string_view &text) {
  std::string_view word = text.substr(0, text.find_first_of(Blanks));
  text = trim(text.substr(word.size()));
  return word;
}

std::vector<std::string> splitOperands(std::string_view text) {
  std::vector<std::string> operands;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    depth +=
        (letter == '(' || letter == '{') - (letter == ')' || letter == '}');
    if (letter == ',' && depth == 0) {
      operands.emplace_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (!text.empty())
    operands.emplace_back(trim(text.substr(start)));
  return operands;
}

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
    std::string_view name = code.substr(code.find_last_of(Blanks) + 1);
    statement.kind = Statement::Declaration;
    statement.opcode = trim(code.substr(0, code.size() - name.size()));
    statement.operands.emplace_back(name.substr(0, name.find('[')));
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

std::optional<int64_t> toInteger(std::string_view text) {
  int64_t value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

std::string fill(std::string_view pattern,
                 std::initializer_list<Field> fields) {
  std::string text;
  pattern.remove_prefix(pattern.starts_with('\n'));
  for (size_t open = 0; (open = pattern.find('<')) != None;) {
    std::string_view name =
        pattern.substr(open + 1, pattern.find('>', open) - open - 1);
    const Field *field = std::ranges::find(fields, name, &Field::name);
    size_t end = open + name.size() + 2;
    if (field == fields.end())
      text += pattern.substr(0, end);
    else
      text.append(pattern.substr(0, open)).append(field->value);
    pattern.remove_prefix(std::min(end, pattern.size()));
  }
  return text.append(pattern);
}

void append(Statements &statements, std::string_view pattern,
            std::initializer_list<Field> fields) {
  std::ranges::move(parse(fill(pattern, fields)),
                    std::back_inserter(statements));
}

std::string defineBytes(std::string_view symbol, std::string_view bytes,
                        bool visible) {
  std::string values;
  for (unsigned char byte : bytes)
    values += (values.empty() ? "" : ", ") + std::to_string(byte);
  return fill(R"(

// BEGIN <scope>VAR DEF: <symbol>
<linkage>.global .align 8 .u8 <symbol>[<size>] = { <values> };
)",
              {{"scope", visible ? "GLOBAL " : ""},
               {"linkage", visible ? ".visible " : ""},
               {"symbol", symbol},
               {"size", bytes.size()},
               {"values", values}});
}

} // namespace warpstack::gcc::nvptx
