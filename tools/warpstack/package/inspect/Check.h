// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds where a file's host entries, tables and device kernels disagree.
#pragma once

#include "tools/warpstack/package/inspect/Contents.h"

namespace warpstack::package {

enum class Fault {
  /// The linker dropped the host's table of kernels.
  HostTableDropped,
  /// The host has entries, and the file has no image for them.
  NoImage,
  NoGccImage,
  KernelMissing,
  MixedEntryLayouts,
  /// GCC's host and device tables have different lengths.
  TablesDiffer,
  /// A record, a symbol table or a tag contradicts the image's code.
  WrongDescription,
};

llvm::StringRef faultName(Fault fault);

struct Problem {
  Fault fault;
  std::vector<std::string> kernels;
  /// Names the first few kernels, and gives the likely cause.
  std::string message;
};

std::vector<Problem> findProblems(const Contents &contents);

} // namespace warpstack::package
