// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/frames/SiteTable.h"

#include "gcc-plugin/core/Text.h"

namespace warpstack::gcc {

SiteTable::SiteTable(const Unit &unit) {
  constexpr std::string_view Directive = "\t.file ";
  for (const EmittedFunction &function : unit.functions) {
    std::string_view rest = function.assembly;
    for (size_t at = 0; (at = rest.find(Directive)) != rest.npos;) {
      rest.remove_prefix(at + Directive.size());
      std::string_view line = rest.substr(0, rest.find('\n'));
      size_t open = line.find(" \"");
      if (open != line.npos)
        files.emplace(line.substr(0, open),
                      line.substr(open + 2, line.rfind('"') - open - 2));
    }
  }
}

std::string SiteTable::add(const EmittedFunction &function,
                           std::string_view location) {
  std::string site = function.symbol;
  // ".loc", the file's number, the line and the column.
  location = trim(location);
  takeWord(location);
  if (auto file = files.find(takeWord(location)); file != files.end())
    site += " at " + file->second + ":" + std::string(takeWord(location));

  auto [variable, isNew] = variables.emplace(
      site, "__warpstack_site_" + std::to_string(variables.size()));
  if (isNew)
    sites.push_back({variable->second, site + '\0'});
  return variable->second;
}

} // namespace warpstack::gcc
