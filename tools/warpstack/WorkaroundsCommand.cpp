// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack workarounds`: lists the tables, a row on each line.
#include "entry-abi/workarounds/All.h"
#include "tools/warpstack/Command.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace warpstack {
namespace {

using namespace workarounds;

std::string spell(Releases releases) {
  std::string text = (releases.family == Family::Gcc ? "gcc-" : "llvm-") +
                     std::to_string(releases.first);
  if (releases.last != releases.first)
    text += ".." + std::to_string(releases.last);
  if (releases.lastToBeSafe != releases.last)
    text += "(.." + std::to_string(releases.lastToBeSafe) + ")";
  return text;
}

StringRef spell(Targets targets) {
  if (targets == Both)
    return "nvptx,amdgcn";
  return targets == Nvptx ? "nvptx" : "amdgcn";
}

Expected<int> list(ArrayRef<const char *>) {
  for (std::span<const Workaround> table : Tables)
    for (const Workaround &row : table)
      outs() << StringRef(formatv("{0,-25} {1,-14} {2,-13} {3}",
                                  StringRef(row.name), spell(row.releases),
                                  spell(row.targets), StringRef(row.report))
                              .str())
                    .rtrim()
             << '\n';
  return 0;
}

Command command("workarounds", "List the toolchains' faults that are cured",
                list);

} // namespace
} // namespace warpstack
