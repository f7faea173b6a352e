// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One reader for each format, behind describeImage.
#pragma once

#include "tools/warpstack/package/image/Image.h"

namespace warpstack::package {

/// What a reader fills in.
struct ImageReading {
  Image &image;
  Storage &storage;
  /// The names and initial bytes of the tags and symbol tables.
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 4> variables{};
};

/// Whether a reader should add this variable to `variables`.
bool isAbiVariable(llvm::StringRef name);

bool looksLikePtx(llvm::StringRef bytes);

llvm::Error readPtx(ImageReading &reading);
llvm::Error readCubin(ImageReading &reading);
llvm::Error readCodeObject(ImageReading &reading);
llvm::Error readHostElf(ImageReading &reading);
llvm::Error readFatbin(ImageReading &reading);
llvm::Error readBitcode(ImageReading &reading);

/// The length of the fatbin that `bytes` starts with.
llvm::Expected<uint64_t> fatbinSize(llvm::StringRef bytes);

/// The packages inside host bitcode, as `-flto` leaves them.
llvm::Expected<std::vector<llvm::StringRef>>
packagesInBitcode(llvm::StringRef bitcode, Storage &storage);

} // namespace warpstack::package
