// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/DeviceMain.h"

#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/cc/CheckedLink.h"
#include "tools/warpstack/cc/ExtraUnit.h"

using namespace llvm;

namespace warpstack {

bool linksProgram(const Invocation &invocation) {
  return !invocation.has("-shared") && !invocation.has("-r");
}

Expected<int> linkWithDeviceMain(const Invocation &invocation, AddedFlags flags,
                                 bool checks) {
  Workspace workspace;
  Expected<std::string> object = compileForLink(
      invocation, flags, installedPath("lib/warpstack/main.c"),
      "-O" + invocation.lastValue("-O").value_or("0").str(), workspace);
  if (!object)
    return object.takeError();
  // It comes before the libraries that `cc` adds, and after any -x.
  flags.link.insert(flags.link.begin(),
                    {"-x", "none", *object, "-Wl,--wrap=main"});
  if (checks)
    return linkAndCheck(invocation, flags);
  Expected<int> status = runProcess(invocation.with(flags.all()));
  return status ? passOnStatus(*status) : std::move(status);
}

} // namespace warpstack
