// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Function.h"

#include "gcc-plugin/gcn/Layout.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

bool namesFunction(const Line &line) {
  return line.word == ".type" && line.operands.size() == 2 &&
         line.operands[1] == "@function";
}

/// GCC describes the frame in comments such as "; local vars size: 400".
std::optional<int64_t> describedBytes(const Line &line) {
  constexpr std::string_view Key = " size: ";
  size_t at = line.text.find(Key);
  if (at == std::string::npos)
    return std::nullopt;
  return toInteger(trim(std::string_view(line.text).substr(at + Key.size())));
}

/// Whether the prologue takes more stack than GCC's comments describe.
bool outgrowsItsFrame(const Function &function) {
  auto move = std::ranges::find_if(function.body, [](const Line &line) {
    return line.isInstruction() && !line.operands.empty() &&
           line.operands[0] == "s16";
  });
  if (function.isKernel() || move == function.body.end())
    return false;
  std::optional<int64_t> bytes = toInteger(move->operands.back());
  return move->word != "s_add_u32" || !bytes ||
         static_cast<uint64_t>(*bytes) > function.frameBytes;
}

bool takeApart(Function &function) {
  Lines lines = parse(function.source->assembly);
  auto type = std::ranges::find_if(lines, namesFunction);
  auto first = std::find_if(type, lines.end(), [](const Line &line) {
    return line.text.starts_with("\t; using ");
  });
  if (first == lines.end())
    return false;
  function.name = type->operands[0];

  unsigned parts = 0;
  size_t expected = function.isKernel() ? 2 : 4;
  for (; parts < expected && first != lines.end() && first->word.empty();
       ++first) {
    if (std::optional<int64_t> bytes = describedBytes(*first)) {
      function.frameBytes += *bytes;
      if (first->text.find("outgoing") != std::string::npos)
        function.outgoingBytes = *bytes;
      ++parts;
    }
  }
  auto last = std::find_if(lines.rbegin(), std::make_reverse_iterator(first),
                           std::mem_fn(&Line::isInstruction))
                  .base();
  function.header.assign(lines.begin(), first);
  function.body.assign(first, last);
  function.trailer.assign(last, lines.end());
  return parts == expected;
}

} // namespace

bool Function::has(std::string_view instruction) const {
  return std::ranges::find(body, instruction, &Line::word) != body.end();
}

std::optional<Function> parseFunction(const EmittedFunction &source) {
  Function function;
  function.source = &source;
  if (!takeApart(function))
    reportError(source,
                "its assembly has a form that the plugin does not know");
  else if (function.frameBytes > MostAvailableBytes)
    reportError(source, "its frame is larger than any stack, which holds less "
                        "than 2 GiB");
  else if (outgrowsItsFrame(function))
    reportError(source,
                "its prologue has a form that the plugin does not know");
  else
    return function;
  return std::nullopt;
}

std::string printFunction(const Function &function,
                          const std::string &prologue) {
  return print(function.header) + prologue + print(function.body) +
         function.coldPaths + print(function.trailer);
}

} // namespace warpstack::gcc::gcn
