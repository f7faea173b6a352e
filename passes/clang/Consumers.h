// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parts of the front-end plugin. Each has a file of its own.
#pragma once

#include "passes/clang/Syntax.h"

namespace warpstack {

/// The workaround `variable-reductions`.
std::unique_ptr<clang::ASTConsumer> createVariableReductions();

/// Makes a `throw` say its type and place as it stops the program.
std::unique_ptr<clang::ASTConsumer> createThrowReports();

/// Defines the standard headers' constants for the device.
std::unique_ptr<clang::ASTConsumer> createHeaderConstants();

/// --on-device, for the host's side of a unit or the device's.
std::unique_ptr<clang::ASTConsumer> createOnDeviceMarker();

/// The workaround `replaced-variables`.
std::unique_ptr<clang::ASTConsumer>
createVariableUses(clang::CompilerInstance &compiler);

/// These let CUDA's device code call the standard libraries.
std::unique_ptr<clang::ASTConsumer>
createSharedCLibrary(clang::CompilerInstance &compiler);
std::unique_ptr<clang::ASTConsumer>
createSharedCxxLibrary(clang::CompilerInstance &compiler);

} // namespace warpstack
