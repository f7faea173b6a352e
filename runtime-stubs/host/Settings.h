// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The WARPSTACK_* environment variables.
#pragma once

#include "runtime-stubs/host/Result.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpstack {

constexpr char StackSizeVariable[] = "WARPSTACK_STACK_SIZE";
constexpr char HardwareStackSizeVariable[] = "WARPSTACK_HARDWARE_STACK_SIZE";
constexpr char MemoryLimitVariable[] = "WARPSTACK_MEMORY_LIMIT";
constexpr char ProfileVariable[] = "WARPSTACK_PROFILE";
constexpr char StatisticsVariable[] = "WARPSTACK_STATS";

/// For tests: makes nearly every frame cross a segment's edge.
constexpr char TinySegmentsVariable[] = "WARPSTACK_TEST_TINY_SEGMENTS";

/// libgomp's own setting for amdgcn, which users have in their scripts.
constexpr char GcnStackSizeVariable[] = "GCN_STACK_SIZE";

/// The most stack that one thread can have.
constexpr uint64_t MaxStackBytes = uint64_t{2} << 30;

struct Settings {
  /// Bytes a thread.
  std::optional<uint64_t> stackSize;
  std::optional<uint64_t> hardwareStackSize;
  /// Bytes of stacks on each device.
  std::optional<uint64_t> memoryLimit;
  bool profile = false;
  bool tinySegments = false;
  std::string statisticsPath;
};

/// Reads OMP_STACKSIZE's syntax: a positive number and B, K, M or G, in either
/// case, with blanks anywhere around them. No unit means K.
Result<uint64_t> parseSize(std::string_view text);

/// The same, up to MaxStackBytes.
Result<uint64_t> parseStackSize(std::string_view text);

/// A relative path in a setting starts where the program did, whatever its
/// directory is by now. An empty one stays so.
std::string absolutePath(const std::string &path);

/// Reads the environment. A bad value is an error that names the variable.
Result<Settings> readSettings();

/// As for libgomp, a number with no unit counts bytes, and zero is no setting.
Result<std::optional<uint64_t>> readGcnStackSize();

} // namespace warpstack
