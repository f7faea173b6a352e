// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/MoveTypes.h"

#include "gcc-plugin/nvptx/ptx/Ptx.h"

#include <map>

namespace warpstack::gcc::nvptx {
namespace {

/// Such as .f32 or .v2.u64.
struct Type {
  bool isFloat() const { return letter == 'f'; }
  uint64_t totalBits() const { return bits * (isPair ? 2 : 1); }
  std::string spelling() const {
    return std::string(isPair ? ".v2." : ".") + letter + std::to_string(bits);
  }

  char letter = 'b';
  uint64_t bits = 0;
  bool isPair = false;
};

/// Removes the type from the end of an opcode.
std::optional<Type> takeType(std::string_view &opcode) {
  size_t dot = opcode.rfind('.');
  if (dot == std::string_view::npos || dot + 2 >= opcode.size())
    return std::nullopt;
  std::optional<int64_t> bits = toInteger(opcode.substr(dot + 2));
  if (!bits)
    return std::nullopt;
  Type type = {opcode[dot + 1], static_cast<uint64_t>(*bits)};
  opcode = opcode.substr(0, dot);
  type.isPair = opcode.ends_with(".v2");
  opcode.remove_suffix(type.isPair ? 3 : 0);
  return type;
}

using Registers = std::map<std::string, Type>;

void declare(const Statement &declaration, Registers &registers) {
  std::string_view opcode = declaration.opcode;
  if (std::optional<Type> type = takeType(opcode))
    for (const std::string &name : declaration.operands)
      registers[name] = *type;
}

std::string withOpcode(const Statement &statement, const std::string &opcode) {
  std::string text = statement.text;
  return text.replace(text.find(statement.opcode), statement.opcode.size(),
                      opcode);
}

std::string repairAccess(const Statement &access, const Registers &registers) {
  std::string_view stem = access.opcode;
  std::optional<Type> moved = takeType(stem);
  auto value = registers.find(access.operands[access.is("st")]);
  if (!moved || value == registers.end())
    return access.text;
  Type held = value->second;
  if (held.isFloat() == moved->isFloat() && held.isPair == moved->isPair)
    return access.text;
  // A type of plain bits suits any scalar register that is wide enough.
  Type suitable = held.isPair ? held : Type{'b', moved->totalBits()};
  if (suitable.totalBits() != moved->totalBits())
    return access.text;
  return withOpcode(access, std::string(stem) + suitable.spelling());
}

/// A real conversion between an integer and a float names its rounding.
std::string repairConversion(const Statement &move) {
  std::string_view stem = move.opcode;
  std::optional<Type> from = takeType(stem);
  std::optional<Type> to = takeType(stem);
  if (!from || !to || stem != "cvt" || from->isFloat() == to->isFloat())
    return move.text;
  if (from->bits == to->bits)
    return withOpcode(move, "mov.b" + std::to_string(to->bits));
  // The integer's side may be narrower than any register.
  return fill(from->isFloat() ? R"(
	{
		.reg.u<from> %ws_bits;
		mov.b<from> %ws_bits, <source>;
	<guard>	cvt.u<to>.u<from> <target>, %ws_bits;
	}
)"
                              : R"(
	{
		.reg.u<to> %ws_bits;
		cvt.u<to>.u<from> %ws_bits, <source>;
	<guard>	mov.b<to> <target>, %ws_bits;
	}
)",
              {{"from", from->bits},
               {"to", to->bits},
               {"guard", move.guard},
               {"target", move.operands[0]},
               {"source", move.operands[1]}});
}

std::string repair(const Statement &statement, Registers &registers) {
  if (statement.kind == Statement::Declaration)
    declare(statement, registers);
  if (statement.operands.size() == 2 && statement.is("cvt"))
    return repairConversion(statement);
  if (statement.operands.size() == 2 &&
      (statement.is("ld") || statement.is("st")))
    return repairAccess(statement, registers);
  return statement.text;
}

} // namespace

std::string repairMoveTypes(std::string_view assembly) {
  Registers registers;
  std::string text;
  bool isInline = false;
  while (!assembly.empty()) {
    std::string_view line = takeLine(assembly);
    if (trim(line) == "// #APP" || trim(line) == "// #NO_APP")
      isInline = trim(line) == "// #APP";
    text += isInline ? std::string(line) : repair(parse(line)[0], registers);
  }
  return text;
}

} // namespace warpstack::gcc::nvptx
