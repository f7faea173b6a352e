// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loading LLVM IR, and finding its kernels.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>
#include <vector>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace warpstack::package {

/// On both NVPTX and AMDGCN. It does not outlive a block.
constexpr unsigned SharedAddressSpace = 3;

/// A context that keeps the errors which passes report, instead of exiting.
class IrContext {
public:
  IrContext();
  ~IrContext();

  /// Parses and verifies bitcode or textual IR. After a failure the context is
  /// only good for destruction.
  llvm::Expected<std::unique_ptr<llvm::Module>> load(llvm::StringRef bytes);
  /// The first error reported since the last call.
  llvm::Error takeError();

  llvm::LLVMContext &get() { return *context; }

private:
  std::unique_ptr<llvm::LLVMContext> context;
  std::string firstError;
  bool damaged = false;
};

/// The major version of the LLVM that wrote the bitcode, if that is newer than
/// the one which this program links.
std::optional<unsigned> newerProducer(llvm::StringRef bitcode);

/// The program that does this one's work on bitcode of such a release.
llvm::Expected<std::string> findToolForRelease(unsigned release);

/// Of bitcode from any release, or of textual IR.
llvm::Expected<std::string> readTriple(llvm::StringRef ir);

/// The kernels that the module defines, in its order.
std::vector<llvm::Function *> findKernels(llvm::Module &module);

} // namespace warpstack::package
