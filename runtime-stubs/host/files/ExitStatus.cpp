// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/ExitStatus.h"

#include "runtime-stubs/host/OwningProcess.h"

#include <cstdlib>

namespace warpstack::files {

// glibc runs a handler that is added during exit, and a second exit goes on
// with the handlers that are left. So other devices still save their files.
void failAtExit() {
  static const OwningProcess owner;
  [[maybe_unused]] static int registered = on_exit(
      [](int status, void *) {
        if ((status & 0xff) == 0 && !owner.isAnother())
          std::exit(EXIT_FAILURE);
      },
      nullptr);
}

} // namespace warpstack::files
