// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/gcc/AmdProcessor.h"

#include "entry-abi/AmdProcessors.h"
#include "tools/warpstack/Installation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace warpstack {
namespace {

/// The last -march among the options that reach the amdgcn compiler, or "".
StringRef findRequest(const Invocation &invocation) {
  StringRef processor;
  for (StringRef value : invocation.values("-foffload")) {
    StringRef options = value.split('=').second;
    if (!options.starts_with("-")) {
      auto [targets, rest] = options.split('=');
      options = targets.contains("amdgcn") ? rest : "";
    }
    for (StringRef option : split(options, ' '))
      if (option.consume_front("-march="))
        processor = option;
  }
  return processor;
}

/// The build makes a device archive for each.
std::set<std::string> listProcessors(const std::string &folder) {
  std::set<std::string> known;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    if (sys::fs::exists(entry->path() + "/libwarpstack-device.a"))
      known.insert(sys::path::filename(entry->path()).str());
  return known;
}

} // namespace

Expected<AmdProcessor> chooseAmdProcessor(const Invocation &invocation,
                                          const Toolchain &toolchain) {
  std::string folder = installedPath(toolchain.folder() + "amdgcn-amdhsa");
  std::set<std::string> known = listProcessors(folder);
  auto usual = MemoryBuffer::getFile(folder + "/default-processor");
  if (known.empty() || !usual)
    return createStringError("cannot offload to AMD: warpstack was built "
                             "without " +
                             toolchain.name() + " for amdgcn");
  std::string name = findRequest(invocation).str();
  if (name.empty())
    name = (*usual)->getBuffer().trim().str();
  if (known.contains(name))
    return AmdProcessor{name};
  if (std::string generic(abi::genericTargetOf(name)); known.contains(generic))
    return AmdProcessor{generic, /*isSubstitute=*/true};
  return createStringError("cannot offload to the AMD processor '" + name +
                           "': " + toolchain.name() +
                           " has libraries only for " + join(known, ", "));
}

} // namespace warpstack
