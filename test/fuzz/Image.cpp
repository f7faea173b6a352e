// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the tools read of PTX, cubins, fatbins and code objects, with their tags
// and symbol tables.
#include "test/fuzz/Target.h"
#include "tools/warpstack/package/image/Readers.h"

/// Bitcode is for LLVM's parser, which the tools guard against.
llvm::Error warpstack::package::readBitcode(ImageReading &) {
  return llvm::createStringError("bitcode is not fuzzed");
}

/// LLVM's reader of AMD metadata can crash, and recovering from that leaks.
extern "C" [[gnu::visibility("default")]] const char *
__lsan_default_suppressions() {
  return "leak:libLLVM";
}

void warpstack::fuzz::run(std::string_view input) {
  using namespace package;
  Storage storage;
  llvm::Expected<Image> image = describeImage(input, storage);
  if (!image)
    return require(!toString(image.takeError()).empty(), "a refusal says why");
  for (const KernelInfo &kernel : image->kernels)
    require(!kernel.tag || kernel.tag->magic == abi::TagMagic,
            "a damaged tag is refused");
  // Copying lets a sanitizer check the views.
  for (const KernelInfo &kernel : image->kernels)
    (void)kernel.name.str();
  for (llvm::StringRef name : image->listedKernels)
    require(name.str().find('\0') == std::string::npos, "a name has no NUL");
}
