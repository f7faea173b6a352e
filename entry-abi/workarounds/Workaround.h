// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A fault of a toolchain that the product works around, and the switch that
// turns the cure off. The tables are beside this file, where the plugins, the
// runtime and the tools all see every name. CONTRIBUTING.md says how to add
// one.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace warpstack::workarounds {

/// Names, with commas between them. A variable reaches each process of a
/// compiler and of a device link, where an option would not.
constexpr char SwitchVariable[] = "WARPSTACK_NO_WORKAROUND";

enum Targets : unsigned { Nvptx = 1, Amdgcn = 2, Both = Nvptx | Amdgcn };
enum class Family { Gcc, Llvm };

/// Of the supported releases, those from `first` to `last`.
struct Releases {
  Family family;
  unsigned first, last;
  /// It stays on up to this one. No program is known to fail there, but the
  /// fault is rare, silent, and not known to be fixed.
  unsigned lastToBeSafe = last;
};
constexpr Releases inGcc(unsigned first, unsigned last) {
  return {Family::Gcc, first, last};
}
constexpr Releases inLlvm(unsigned first, unsigned last) {
  return {Family::Llvm, first, last};
}
constexpr Releases butAlsoUpTo(unsigned last, Releases releases) {
  releases.lastToBeSafe = last;
  return releases;
}

inline std::vector<std::string_view> switchedOffNames() {
  std::vector<std::string_view> names;
  const char *value = std::getenv(SwitchVariable);
  for (std::string_view rest = value ? value : ""; !rest.empty();) {
    std::string_view name = rest.substr(0, rest.find_first_of(", \t\r\n"));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    if (!name.empty())
      names.push_back(name);
  }
  return names;
}

struct Workaround {
  std::string_view name;
  Releases releases;
  Targets targets;
  /// The address of the upstream report, if one is known.
  std::string_view report = {};

  bool isSwitchedOff() const {
    return std::ranges::count(switchedOffNames(), name) != 0;
  }
  /// Whether it is to be done for that release and any of those targets.
  bool isOn(unsigned release, unsigned forTargets) const {
    return releases.first <= release && release <= releases.lastToBeSafe &&
           (targets & forTargets) && !isSwitchedOff();
  }
};

/// A row of the table. A name that is not there does not compile.
template <const auto &Table>
struct Named {
  consteval Named(const char *name) : row(Table) {
    while (row->name != name)
      ++row;
  }
  const Workaround *operator->() const { return row; }

private:
  const Workaround *row;
};

} // namespace warpstack::workarounds
