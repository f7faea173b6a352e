// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/StackLimit.h"

#include <map>
#include <mutex>

namespace warpstack::cuda {
namespace {

/// For the whole process, so that no adapter takes another's raising for the
/// program's choice, and raises that in turn.
struct Limits {
  /// Never destroyed: kernels may be launched while the process exits.
  static Limits &get() {
    static Limits &instance = *new Limits;
    return instance;
  }

  Result<HardwareStackLimit *> refresh(const Driver &cu, uint64_t context) {
    auto now = cu.get("cuCtxGetLimit", cu.ctxGetLimit, LimitStackSize);
    WARPSTACK_TRY(now);
    HardwareStackLimit &limit = byContext[context];
    if (limit.current != *now)
      limit = {*now, *now, *now};
    return &limit;
  }

  std::mutex mutex;
  std::map<uint64_t, HardwareStackLimit> byContext;
};

Status setLimit(const Driver &cu, HardwareStackLimit &limit, uint64_t bytes) {
  // Not a round number, or a program that chose the same would go unnoticed.
  if (bytes != limit.chosen)
    bytes = alignUp(bytes, 16) | 16;
  WARPSTACK_TRY(
      cu.check(cu.ctxSetLimit(LimitStackSize, bytes), "cuCtxSetLimit"));
  // The driver may round it further.
  auto now = cu.get("cuCtxGetLimit", cu.ctxGetLimit, LimitStackSize);
  limit.current = now ? *now : bytes;
  return {};
}

} // namespace

Result<HardwareStackLimit> readStackLimit(const Driver &cu, uint64_t context) {
  std::lock_guard lock(Limits::get().mutex);
  auto limit = Limits::get().refresh(cu, context);
  WARPSTACK_TRY(limit);
  return **limit;
}

Status raiseStackLimit(const Driver &cu, uint64_t context, uint64_t bytes) {
  std::lock_guard lock(Limits::get().mutex);
  auto limit = Limits::get().refresh(cu, context);
  WARPSTACK_TRY(limit);
  if ((*limit)->current < bytes)
    WARPSTACK_TRY(setLimit(cu, **limit, bytes));
  (*limit)->needed = std::max((*limit)->needed, bytes);
  return {};
}

Status lendStack(const Driver &cu, uint64_t context, uint64_t bytes) {
  std::lock_guard lock(Limits::get().mutex);
  auto limit = Limits::get().refresh(cu, context);
  WARPSTACK_TRY(limit);
  return setLimit(cu, **limit, std::max(bytes, (*limit)->needed));
}

} // namespace warpstack::cuda
