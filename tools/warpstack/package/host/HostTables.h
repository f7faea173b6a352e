// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's side of a program's kernels, as each compiler lays it out.
#pragma once

#include "tools/warpstack/package/image/Image.h"

namespace warpstack::package {

class Elf;

/// A kernel in one of Clang's tables of offloading entries.
struct ClangEntry {
  llvm::StringRef name;
  /// Otherwise it is CUDA's or HIP's.
  bool openMp = true;
  /// In the 56-byte layout of Clang 20 and later.
  bool newLayout = false;
  /// The program registers an OpenMP image, and not this entry with it.
  bool leftOut = false;
};

/// What a GCC program tells libgomp about one image. libgomp pairs these with
/// the host's tables by position.
struct GccRegistration {
  std::string arch;
  std::vector<llvm::StringRef> kernels;
  uint64_t variables = 0;
};

struct HostTables {
  /// A program or shared library, and not an object.
  bool linked = false;
  bool linkedByLld = false;

  std::vector<ClangEntry> clangEntries;

  /// A name is empty if the file is stripped.
  std::vector<llvm::StringRef> gccKernels;
  uint64_t gccVariables = 0;
  std::vector<GccRegistration> gccRegistrations;
};

void readClangEntries(const Elf &elf, HostTables &tables);

/// Reads the host's tables, and adds the images that the file registers.
llvm::Error readGccImages(const Elf &elf, Storage &storage, HostTables &tables,
                          std::vector<Image> &images);

} // namespace warpstack::package
