// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/CudaModules.h"

#include <memory>

namespace warpstack::cuda {
namespace {

enum JitOption { ErrorLogBuffer = 5, ErrorLogBufferSize = 6 };
constexpr int PtxInput = 1;

/// GCC's linker only lays its PTX objects end to end, with a NUL after each.
bool isSeveralPtxObjects(std::string_view text) {
  return text.starts_with("//") &&
         text.find_first_not_of('\0', text.find('\0')) != text.npos;
}

/// Gives `action` two options, and adds to its failure what the driver logs.
template <typename Action>
auto withErrorLog(Action action) {
  char log[2048] = {};
  int options[] = {ErrorLogBuffer, ErrorLogBufferSize};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log - 1)};
  auto outcome = action(options, values);
  if (outcome || !log[0])
    return outcome;
  Failure error = outcome.error();
  error.message += std::string(": ") + log;
  return decltype(outcome)(error);
}

} // namespace

Result<std::string> linkPtx(const Driver &cu, std::string_view objects) {
  return withErrorLog([&](int *options, void **values) -> Result<std::string> {
    void *state = nullptr;
    WARPSTACK_TRY(
        cu.check(cu.linkCreate(2, options, values, &state), "cuLinkCreate"));
    std::unique_ptr<void, decltype(cu.linkDestroy)> owner(state,
                                                          cu.linkDestroy);
    for (size_t size = 0; !objects.empty(); objects.remove_prefix(size))
      if (size = objects.find('\0') + 1; size > 1)
        WARPSTACK_TRY(cu.check(
            cu.linkAddData(state, PtxInput, const_cast<char *>(objects.data()),
                           size, nullptr, 0, nullptr, nullptr),
            "cuLinkAddData"));
    void *cubin = nullptr;
    size_t size = 0;
    WARPSTACK_TRY(
        cu.check(cu.linkComplete(state, &cubin, &size), "cuLinkComplete"));
    return std::string(static_cast<char *>(cubin), size);
  });
}

Result<ModuleHandle> loadImage(const Driver &cu, std::string image) {
  if (isSeveralPtxObjects(image)) {
    Result<std::string> cubin = linkPtx(cu, image + '\0');
    WARPSTACK_TRY(cubin);
    image = std::move(*cubin);
  }
  // The driver takes no size, and reads PTX up to a NUL.
  return withErrorLog([&](int *options, void **values) {
    return cu.get("cuModuleLoadDataEx", cu.moduleLoadDataEx, image.c_str(), 2,
                  options, values);
  });
}

} // namespace warpstack::cuda
