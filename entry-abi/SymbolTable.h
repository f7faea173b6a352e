// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The list of kernels that travels inside a device image.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

/// Each compiled unit defines one device variable whose name starts with this.
/// An image's table is the union of its units' tables.
constexpr char SymbolTablePrefix[] = "__warpstack_symtab_";
constexpr uint32_t SymbolTableMagic = 0x4d595357; // "WSYM"
constexpr uint16_t SymbolTableVersion = 1;

/// `count` kernel names follow at offset `size`, each ended by a NUL.
struct SymbolTableHeader {
  uint32_t magic = SymbolTableMagic;
  uint16_t version = SymbolTableVersion;
  uint16_t size = sizeof(SymbolTableHeader);
  uint32_t count = 0;
  uint32_t nameBytes = 0;
};
static_assert(sizeof(SymbolTableHeader) == 16);

} // namespace warpstack::abi
