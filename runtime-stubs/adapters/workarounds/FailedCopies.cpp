// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's GCN plugin reports some of the copies that fail, and none to its
// caller. The program would go on with wrong data, so here it ends.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/hsa/Shim.h"
#include "runtime-stubs/adapters/workarounds/Ending.h"
#include "runtime-stubs/host/FaultMessage.h"

#include <cstdlib>
#include <sys/uio.h>
#include <unistd.h>

namespace warpstack::hsa {
namespace {

/// Null if the source is not the host's memory.
std::unique_ptr<char[]> readHostMemory(const void *source, size_t bytes) {
  auto copy = std::make_unique_for_overwrite<char[]>(bytes);
  for (size_t done = 0; done < bytes;) {
    iovec to = {&copy[done], bytes - done};
    iovec from = {const_cast<char *>(static_cast<const char *>(source)) + done,
                  bytes - done};
    ssize_t read = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    if (read <= 0)
      return nullptr;
    done += read;
  }
  return copy;
}

} // namespace

extern "C" [[gnu::visibility("default")]] Code
hsa_memory_copy(void *to, const void *from, size_t bytes) {
  auto *copy = WARPSTACK_REAL(hsa_memory_copy);
  Code code = copy(to, from, bytes);
  if (code == Success || !workarounds::isOnInRuntime("failed-copies"))
    return code;
  // The HSA runtime cannot copy from read-only memory.
  if (std::unique_ptr<char[]> writable = readHostMemory(from, bytes))
    code = copy(to, writable.get(), bytes);
  if (code == Success)
    return code;
  printError(realDriver()
                 .check(code, "hsa_memory_copy")
                 .error()
                 .within("cannot copy " + std::to_string(bytes) +
                         " bytes of the program's data"));
  if (isEndingProcess())
    return code;
  expectFatalExit();
  std::exit(EXIT_FAILURE);
}

} // namespace warpstack::hsa
