// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells what a forked child has only inherited.
#pragma once

#include <unistd.h>

namespace warpstack {

/// A child runs its parent's exit handlers, without the parent's threads or
/// devices. It must not wait for those, nor write again what the parent writes.
class OwningProcess {
public:
  bool isAnother() const { return getpid() != process; }

private:
  pid_t process = getpid();
};

} // namespace warpstack
