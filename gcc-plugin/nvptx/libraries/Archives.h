// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An index of one build of GCC's prebuilt device libraries, which are PTX text.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpstack::gcc::nvptx {

/// The definition of a function or a variable.
struct Definition {
  std::string_view name;
  /// From the line after its marker.
  std::string_view text;
  /// Such as "m" for libm.a.
  std::string_view library;
  /// The object file, where its static neighbours are found.
  size_t member = 0;
  bool isFunction = false;
  bool isGlobal = false;

  bool mentions(std::string_view part) const {
    return text.find(part) != std::string_view::npos;
  }
};

/// Reads an archive only when a name is in none of those before it.
class Archives {
public:
  explicit Archives(std::string folder) : folder(std::move(folder)) {}

  /// Null if no archive has it, or if the linker leaves it to the driver.
  const Definition *find(std::string_view name, size_t member = AnyMember);
  /// The functions that `caller` calls by name.
  std::vector<const Definition *> calleesOf(const Definition &caller);
  /// Reads every archive.
  std::vector<std::string_view> allFunctions();

  /// The path of an archive that was needed and could not be read, or "".
  const std::string &unreadable() const { return failure; }

private:
  static constexpr size_t AnyMember = 0;

  bool readNextArchive();

  std::string folder;
  std::string failure;
  std::deque<std::string> texts;
  size_t members = 0;
  std::map<std::pair<size_t, std::string_view>, Definition> definitions;
};

/// The linker leaves these to the driver, even where newlib has one.
bool isSystemCall(std::string_view function);

} // namespace warpstack::gcc::nvptx
