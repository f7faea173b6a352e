// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading files, and saying what is wrong with them.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <vector>

namespace warpstack::package {

/// No larger file is read, and no compressed image grows beyond it.
constexpr uint64_t MaxInputBytes = uint64_t{2} << 30;

/// Owns the bytes that descriptions point into.
class Storage {
public:
  /// The whole file, which must not be empty. "-" is the standard input.
  llvm::Expected<llvm::StringRef> read(const llvm::Twine &path);
  /// The same, for a file that may be empty.
  llvm::Expected<llvm::StringRef> readOrEmpty(const llvm::Twine &path);
  /// Whether it has read that file, under any name.
  bool hasRead(const llvm::Twine &path) const;

  llvm::StringRef copy(llvm::StringRef bytes);
  /// The same bytes, at an address that suits an ELF or bitcode reader.
  llvm::StringRef aligned(llvm::StringRef bytes);
  char *allocate(size_t size);

private:
  llvm::BumpPtrAllocator allocator;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  llvm::DenseSet<llvm::sys::fs::UniqueID> files;
};

/// Puts "context: " before the message of a failure.
llvm::Error within(const llvm::Twine &context, llvm::Error error);

} // namespace warpstack::package
