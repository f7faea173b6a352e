// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/LlvmTools.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warpstack::package {
namespace {

struct Release {
  unsigned major;
  const char *programs;
};
constexpr Release Releases[] = {WARPSTACK_LLVM_RELEASES};

} // namespace

Expected<std::string> findLlvmTool(StringRef name, unsigned release) {
  for (const Release &known : Releases)
    if (known.major >= release)
      if (auto path = sys::findProgramByName(name, {known.programs}))
        return *path;
  std::string versioned = (name + "-" + Twine(release)).str();
  if (auto path = sys::findProgramByName(versioned))
    return *path;
  return createStringError("this needs " + versioned +
                           ", which is not installed");
}

} // namespace warpstack::package
