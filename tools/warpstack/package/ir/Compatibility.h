// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The differences between the LLVM releases that this folder is built for.
#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace warpstack::package {

/// The newest of NVIDIA's architectures that the back end is asked for.
constexpr unsigned NewestNvidiaArch = LLVM_VERSION_MAJOR >= 22 ? ~0U : 90;

/// A string in LLVM 19, and a Triple later.
inline llvm::Triple tripleOf(const llvm::Module &module) {
  return llvm::Triple(module.getTargetTriple());
}

/// The triple in the form that a module keeps it in.
inline auto forModule(const std::string &triple) {
  return std::remove_cvref_t<
      decltype(std::declval<llvm::Module>().getTargetTriple())>(triple);
}

/// The same, in the form that a target's parts are asked for by.
inline auto forTarget(const llvm::Module &module) {
#if LLVM_VERSION_MAJOR >= 22
  return tripleOf(module);
#else
  return tripleOf(module).str();
#endif
}

} // namespace warpstack::package
