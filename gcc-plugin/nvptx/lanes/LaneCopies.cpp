// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/lanes/LaneCopies.h"

#include "gcc-plugin/nvptx/ptx/Ptx.h"

#include <utility>

namespace warpstack::gcc::nvptx {
namespace {

/// A global variable may change, so every copy shares the library's.
bool isShared(const Definition &definition) {
  return definition.isGlobal && !definition.isFunction;
}

std::string nameOfCopy(const Definition &definition) {
  if (isShared(definition))
    return std::string(definition.name);
  return fill("__warpstack_lane<member>_<name>",
              {{"member", definition.member}, {"name", definition.name}});
}

std::string_view withoutLinkage(std::string_view text) {
  if (text.starts_with(".visible") || text.starts_with(".weak"))
    takeWord(text);
  return text;
}

std::string mark(std::string_view kind, std::string_view name) {
  return fill("\n\n// BEGIN <kind>: <name>\n",
              {{"kind", kind}, {"name", name}});
}

/// The names in a line that may be those of functions or variables.
std::vector<std::string_view> symbolsIn(std::string_view line) {
  std::vector<std::string_view> names = namesIn(line);
  bool awaitsOpcode = !line.starts_with('.') && !line.starts_with('{');
  std::erase_if(names, [&](std::string_view name) {
    return name.starts_with('%') || std::exchange(awaitsOpcode, false) ||
           (name[0] >= '0' && name[0] <= '9') ||
           line[name.data() - line.data() - 1] == '.';
  });
  return names;
}

} // namespace

std::string LaneCopies::renamed(const Definition &definition) {
  std::string text;
  std::string_view rest = withoutLinkage(definition.text);
  while (!rest.empty()) {
    std::string_view line = takeLine(rest);
    // The unit has its own numbers for files.
    if (line.starts_with(".loc ") || line.starts_with(".file ") ||
        line.starts_with("//"))
      continue;
    size_t copied = 0;
    for (std::string_view name : symbolsIn(line)) {
      if (const Definition *used = archives.find(name, definition.member)) {
        size_t at = name.data() - line.data();
        text.append(line.substr(copied, at - copied)).append(add(*used));
        copied = at + name.size();
      }
    }
    text += line.substr(copied);
  }
  return text;
}

std::string LaneCopies::add(const Definition &definition) {
  std::string name = nameOfCopy(definition);
  if (!added.insert(&definition).second)
    return name;
  if (isShared(definition)) {
    std::string_view text = withoutLinkage(definition.text);
    declarations += mark("GLOBAL VAR DECL", name) + ".extern " +
                    std::string(text.substr(0, text.find_first_of("=;"))) +
                    ";\n";
    return name;
  }
  std::string text = renamed(definition);
  if (!definition.isFunction) {
    declarations += mark("VAR DEF", name) + text;
    return name;
  }
  declarations +=
      mark("FUNCTION DECL", name) + text.substr(0, text.find("\n{")) + ";\n";
  bodies += mark("FUNCTION DEF", name) + text;
  return name;
}

std::string LaneCopies::add(std::string_view function) {
  const Definition *definition = archives.find(function);
  return definition ? add(*definition) : "";
}

} // namespace warpstack::gcc::nvptx
