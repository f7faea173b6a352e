// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Carries a bitcode file inside the plugin, so that the plugin is one file.
#pragma once

#include "llvm/ADT/StringRef.h"

/// Defines `llvm::StringRef name()`. Use it at global scope.
#define WARPSTACK_EMBED_BITCODE(name, file)                                    \
  asm(".pushsection .rodata\n.balign 16\n" #name "Begin:\n.incbin \"" file     \
      "\"\n" #name "End:\n.popsection");                                       \
  extern "C" [[gnu::visibility("hidden")]] const char name##Begin[],           \
      name##End[];                                                             \
  static llvm::StringRef name() {                                              \
    return {name##Begin, static_cast<size_t>(name##End - name##Begin)};        \
  }
