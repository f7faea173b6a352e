// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A unit of ours that joins a link, and so must suit that link's targets.
#pragma once

#include "tools/warpstack/Workspace.h"
#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Compiles a C source into the workspace, and gives the object's path.
llvm::Expected<std::string> compileForLink(const Invocation &invocation,
                                           const AddedFlags &flags,
                                           const std::string &source,
                                           const std::string &optimization,
                                           Workspace &workspace);

} // namespace warpstack
