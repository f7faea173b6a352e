// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Assembly.h"

namespace warpstack::gcc::gcn {

std::string_view Line::addressedSymbol() const {
  if (word != "s_add_u32" || operands.size() != 3)
    return {};
  std::string_view operand = operands[2];
  if (operand.find("rel32@lo") == operand.npos)
    return {};
  return operand.substr(0, operand.find('@'));
}

Lines parse(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    std::string_view whole = takeLine(text);
    std::string_view code = trim(whole.substr(0, whole.find(';')));
    std::string_view word = takeWord(code);
    lines.push_back(
        {std::string(whole), std::string(word), splitOperands(code)});
  }
  return lines;
}

std::string print(const Lines &lines) {
  std::string text;
  for (const Line &line : lines)
    text += line.text;
  return text;
}

std::string loadAddress(unsigned first, std::string_view symbol) {
  return fill(R"(
	s_getpc_b64 s[<low>:<high>]
	s_add_u32 s<low>, s<low>, <symbol>@rel32@lo+4
	s_addc_u32 s<high>, s<high>, <symbol>@rel32@hi+12
)",
              {{"low", first}, {"high", first + 1}, {"symbol", symbol}});
}

std::string call(std::string_view symbol) {
  return loadAddress(22, symbol) + "\ts_swappc_b64 s[18:19], s[22:23]\n";
}

std::string jump(std::string_view symbol) {
  return loadAddress(22, symbol) + "\ts_setpc_b64 s[22:23]\n";
}

std::string defineFunction(std::string_view symbol, std::string_view body) {
  return fill(R"(
	.text
	.p2align 2
	.globl <symbol>
	.type <symbol>,@function
<symbol>:
<body>	.size <symbol>, .-<symbol>
)",
              {{"symbol", symbol}, {"body", body}});
}

std::string defineZeros(std::string_view symbol, uint64_t bytes) {
  return fill(R"(
	.local <symbol>
	.comm <symbol>, <bytes>, 16
)",
              {{"symbol", symbol}, {"bytes", bytes}});
}

std::string defineWord(std::string_view symbol, uint64_t value) {
  return fill(R"(
	.data
	.p2align 2
	.globl <symbol>
	.type <symbol>,@object
	.size <symbol>, 4
<symbol>:
	.long <value>
)",
              {{"symbol", symbol}, {"value", value}});
}

std::string defineConstant(const Record &record, bool global) {
  return fill(R"(
	.section .rodata
	.p2align 3
	<scope> <symbol>
	.type <symbol>,@object
	.size <symbol>, <size>
<symbol>:
	.byte <values>
)",
              {{"scope", global ? ".globl" : ".local"},
               {"symbol", record.symbol},
               {"size", record.bytes.size()},
               {"values", listBytes(record.bytes)}});
}

} // namespace warpstack::gcc::gcn
