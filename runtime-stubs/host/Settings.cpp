// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/Settings.h"

#include "runtime-stubs/host/SettingNames.h"

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <unistd.h>

namespace warpstack {
namespace {

/// Never destroyed: kernels are launched from destructors too.
const std::filesystem::path *const startingDirectory = [] {
  std::error_code ignored;
  return new std::filesystem::path(std::filesystem::current_path(ignored));
}();

std::string_view trim(std::string_view text) {
  constexpr std::string_view Blanks = " \t\r\n";
  size_t first = text.find_first_not_of(Blanks);
  if (first == std::string_view::npos)
    return {};
  return text.substr(first, text.find_last_not_of(Blanks) - first + 1);
}

std::optional<unsigned> unitShift(std::string_view unit) {
  if (unit.empty())
    return 10;
  size_t index = std::string_view("BKMG").find(
      static_cast<char>(std::toupper(static_cast<unsigned char>(unit[0]))));
  if (unit.size() != 1 || index == std::string_view::npos)
    return std::nullopt;
  return 10 * index;
}

Failure badValue(std::string_view text, const std::string &reason) {
  return {FailureKind::InvalidArgument,
          "'" + std::string(text) + "' " + reason};
}

Status readSize(const char *variable,
                Result<uint64_t> (*parse)(std::string_view),
                std::optional<uint64_t> &setting) {
  const char *text = std::getenv(variable);
  if (!text || !*text)
    return {};
  Result<uint64_t> bytes = parse(text);
  if (!bytes)
    return bytes.error().within(variable);
  setting = *bytes;
  return {};
}

Status readSwitch(const char *variable, bool &setting) {
  const char *text = std::getenv(variable);
  std::string_view value = text ? trim(text) : "";
  setting = value == "1";
  if (setting || value.empty() || value == "0")
    return {};
  return badValue(value, "is neither 0 nor 1").within(variable);
}

/// For a file that is written at exit, when it would be too late to object.
Status readOutputPath(const char *variable, std::string &setting) {
  const char *text = std::getenv(variable);
  if (!text || !*text)
    return {};
  setting = text;
  std::filesystem::path file = absolutePath(setting);
  std::error_code ignored;
  std::filesystem::path changed =
      std::filesystem::exists(file, ignored) ? file : file.parent_path() / ".";
  if (!std::filesystem::is_directory(file, ignored) &&
      access(changed.c_str(), W_OK) == 0)
    return {};
  return badValue(text, "is not a file that can be written").within(variable);
}

} // namespace

Result<uint64_t> parseSize(std::string_view text) {
  std::string_view size = trim(text);
  uint64_t count = 0;
  auto [end, problem] =
      std::from_chars(size.data(), size.data() + size.size(), count);
  std::optional<unsigned> shift =
      unitShift(trim(size.substr(end - size.data())));
  if (problem == std::errc::result_out_of_range ||
      (shift && count > UINT64_MAX >> *shift))
    return badValue(text, "is too large");
  if (!shift || count == 0)
    return badValue(text, "is not a size: write a positive number and B, K, M "
                          "or G, such as 64K");
  return count << *shift;
}

Result<uint64_t> parseStackSize(std::string_view text) {
  Result<uint64_t> bytes = parseSize(text);
  if (bytes && *bytes > MaxStackBytes)
    return badValue(text, "is more than the limit of 2G a thread (a number "
                          "with no unit counts KiB)");
  return bytes;
}

std::string absolutePath(const std::string &path) {
  return path.empty() ? "" : *startingDirectory / path;
}

Result<Settings> readSettings() {
  warnOfUnknownSettings();
  Settings settings;
  WARPSTACK_TRY(
      readSize(StackSizeVariable, parseStackSize, settings.stackSize));
  WARPSTACK_TRY(readSize(HardwareStackSizeVariable, parseStackSize,
                         settings.hardwareStackSize));
  WARPSTACK_TRY(readSize(MemoryLimitVariable, parseSize, settings.memoryLimit));
  WARPSTACK_TRY(readSwitch(ProfileVariable, settings.profile));
  WARPSTACK_TRY(readSwitch(TinySegmentsVariable, settings.tinySegments));
  WARPSTACK_TRY(readOutputPath(StatisticsVariable, settings.statisticsPath));
  return settings;
}

Result<std::optional<uint64_t>> readGcnStackSize() {
  const char *variable = std::getenv(GcnStackSizeVariable);
  std::string text(trim(variable ? variable : ""));
  if (text.find_first_not_of('0') == std::string::npos)
    return std::optional<uint64_t>();
  if (text.find_first_not_of("0123456789") == std::string::npos)
    text += 'B';
  Result<uint64_t> bytes = parseStackSize(text);
  if (!bytes)
    return bytes.error().within(GcnStackSizeVariable);
  return std::optional(*bytes);
}

} // namespace warpstack
