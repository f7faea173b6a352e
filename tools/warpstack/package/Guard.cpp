// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/Guard.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>
#include <optional>

using namespace llvm;

namespace warpstack::package {
namespace {

thread_local std::string fatalReason;

void leaveAction(void *, const char *reason, bool) {
  fatalReason = StringRef(reason).trim();
  if (!CrashRecoveryContext::GetCurrent())
    errs() << "warpstack: error: " << fatalReason << '\n';
  // Within a recovery context this returns from its RunSafely.
  sys::Process::Exit(1, /*NoCleanup=*/true);
}

} // namespace

Error guarded(const Twine &what, function_ref<Error()> action) {
  static std::once_flag once;
  std::call_once(once, [] {
    CrashRecoveryContext::Enable();
    install_fatal_error_handler(leaveAction);
    install_bad_alloc_error_handler(leaveAction);
    install_out_of_memory_new_handler();
  });

  fatalReason.clear();
  std::optional<Error> outcome;
  if (CrashRecoveryContext().RunSafely([&] { outcome.emplace(action()); }))
    return std::move(*outcome);
  return createStringError(
      what + ": " + (fatalReason.empty() ? "LLVM crashed on it" : fatalReason));
}

} // namespace warpstack::package
