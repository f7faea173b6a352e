// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A device image, and what it says about itself.
#pragma once

#include "entry-abi/Tag.h"
#include "runtime-stubs/host/package/Container.h"
#include "tools/warpstack/package/Input.h"

#include <optional>
#include <string>
#include <vector>

namespace warpstack::package {

constexpr llvm::StringLiteral NvptxTriple = "nvptx64-nvidia-cuda";
constexpr llvm::StringLiteral AmdgcnTriple = "amdgcn-amd-amdhsa";

enum class Format {
  Unknown,
  Bitcode,
  /// One module, or several with a NUL after each as GCC's linker writes them.
  Ptx,
  Cubin,
  Fatbin,
  CodeObject,
  /// For offloading to a CPU.
  HostElf,
  /// What a GCC object holds until it is linked.
  GccLto,
};

llvm::StringRef formatName(Format format);
/// With the dot.
llvm::StringRef fileExtension(Format format);

struct Argument {
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct KernelInfo {
  llvm::StringRef name;
  /// As the entry declares them, appended ones included.
  std::vector<Argument> arguments{};
  std::optional<abi::Tag> tag{};
  uint16_t abiVersion = 0;
  /// For one thread, where the back end or assembler has recorded it.
  std::optional<uint64_t> hardwareStackBytes{};

  /// Adds an argument at the next multiple of `alignment`.
  void appendArgument(uint64_t size, uint64_t alignment);
};

struct Image {
  Format format = Format::Unknown;
  llvm::StringRef bytes;
  std::string triple;
  std::string arch;
  std::vector<KernelInfo> kernels;
  /// The names in the symbol tables of its units.
  std::vector<llvm::StringRef> listedKernels;
  /// It must go through a linker before a driver can load it.
  bool relocatable = false;
  /// Why `kernels` may be incomplete, if it may.
  std::string unreadReason;
  /// The members of a fatbin.
  std::vector<Image> parts;
  /// The record that it came in, if any.
  std::optional<Record> record;

  /// What the record says, or else the image itself.
  llvm::StringRef labelledArch() const;
  llvm::StringRef labelledTriple() const;
};

/// Looks at the first bytes only.
Format identifyFormat(llvm::StringRef bytes);

/// Bytes of no known format give an image of Format::Unknown.
llvm::Expected<Image> describeImage(llvm::StringRef bytes, Storage &storage);

/// The modules of a PTX image.
std::vector<llvm::StringRef> ptxModules(llvm::StringRef bytes);

} // namespace warpstack::package
