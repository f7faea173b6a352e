// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/SourcePlace.h"

#include "core/Text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace gpusim::ptx {
namespace {

/// The name that a `.file` directive gives to the number.
std::string findFile(const std::string &text, unsigned wanted) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string directive;
    unsigned number = 0;
    if (std::string name; words >> directive && directive == ".file" &&
                          words >> number >> std::quoted(name) &&
                          number == wanted)
      return name;
  }
  return {};
}

/// `body` ends at the statement.
std::string placeByDirectives(const std::string &text, std::string_view body) {
  constexpr std::string_view directive = ".loc";
  for (size_t at; (at = body.rfind(directive)) != std::string_view::npos;
       body = body.substr(0, at)) {
    std::string_view rest = body.substr(at + directive.size());
    std::istringstream words(std::string(rest.substr(0, rest.find('\n'))));
    unsigned file = 0;
    if (unsigned line = 0; words >> file >> line)
      return line == 0 ? "" : concat(findFile(text, file), ":", line);
  }
  return {};
}

/// ptxas leaves a blank line where each directive was.
std::string placeByTables(const Unit &unit, const Token &statement) {
  std::string_view text = unit.text;
  size_t at = statement.text.data() - text.data();
  size_t begin = std::min(text.rfind("\n\n", at), at);
  size_t end = text.find("\n\n", at);
  auto linesIn = [&](size_t from, size_t to) -> uint32_t {
    return std::ranges::count(text.substr(from, to - from), '\n');
  };
  const Image::DebugLines &lines = *unit.debugLines;
  return lines.symbolizer.placeOfPtx(
      *lines.tables, {lines.section, statement.line - linesIn(begin, at),
                      statement.line, statement.line + linesIn(at, end)});
}

} // namespace

std::string findSourcePlace(const Function &function, const Token &statement) {
  const Unit &unit = *function.unit;
  if (unit.debugLines)
    return placeByTables(unit, statement);
  return placeByDirectives(unit.text,
                           {function.name.begin(), statement.text.begin()});
}

} // namespace gpusim::ptx
