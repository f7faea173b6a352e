// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Scopes.h"

#include "core/Text.h"

namespace gpusim::ptx {

void Scopes::open() {
  scopes.emplace_back().parent = innermost;
  innermost = scopes.size() - 1;
}

void Scopes::declare(std::string_view name, const Binding &binding,
                     unsigned numbered, unsigned stride) {
  Level &level = scopes[innermost];
  bool isNew =
      numbered == 0
          ? level.names.emplace(name, binding).second
          : level.families.emplace(name, Family{binding, numbered, stride})
                .second;
  if (!isNew)
    throw SyntaxError(concat("'", name, "' is declared twice"));
}

std::optional<Binding> Scopes::Level::find(std::string_view name) const {
  if (auto found = names.find(name); found != names.end())
    return found->second;
  if (families.empty())
    return std::nullopt;
  for (size_t digits = name.find_last_not_of("0123456789") + 1;
       digits < name.size(); ++digits) {
    auto found = families.find(name.substr(0, digits));
    std::optional<uint64_t> number = parseUnsigned(name.substr(digits));
    if (found == families.end() || !number || *number >= found->second.count)
      continue;
    Binding member = found->second.first;
    member.value += *number * found->second.stride;
    return member;
  }
  return std::nullopt;
}

std::optional<Binding> Scopes::find(std::string_view name, Id from) const {
  for (Id id = from;; id = scopes[id].parent) {
    if (std::optional<Binding> binding = scopes[id].find(name))
      return binding;
    if (id == 0)
      break;
  }
  if (const Symbol *symbol = unit.find(name))
    return Binding{.kind = Binding::Global, .symbol = symbol};
  return std::nullopt;
}

} // namespace gpusim::ptx
