// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a package adds to LLVM's OffloadBinary records: keys in the string map.
// A reader ignores a key that it does not know, and copes without any of ours.
// docs/packaging.md is the specification.
#pragma once

#include <stdint.h>

namespace warpstack::abi {

// LLVM's own keys.
constexpr char TripleKey[] = "triple";
constexpr char ArchKey[] = "arch";

/// The newest entry ABI version among the image's kernels, in decimal.
constexpr char AbiVersionKey[] = "warpstack.abi";
/// The image's kernels, each followed by a newline, as in a .sym file.
constexpr char SymbolsKey[] = "warpstack.symbols";
/// The CRC-32 of the image, as zlib computes it, in decimal.
constexpr char ChecksumKey[] = "warpstack.crc32";
/// What a fatbin holds, with commas between: sm_N for a cubin, and compute_N
/// for PTX.
constexpr char TargetsKey[] = "warpstack.targets";
constexpr char PtxTargetPrefix[] = "compute_";

/// Stands for the version of an entry that takes its own arguments alone and
/// has no tag to say so.
constexpr uint16_t NoEntryAbi = 0;

/// A host object keeps its package here when LLVM's tools must not see it.
constexpr char PrivatePackageSection[] = ".warpstack.package";

/// The runtime's functions that a host object calls; see <warpstack/package.h>.
constexpr char RegisterPackageSymbol[] = "warpstack_register_package";
constexpr char UnregisterPackageSymbol[] = "warpstack_unregister_package";

} // namespace warpstack::abi
