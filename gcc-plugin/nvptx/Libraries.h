// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The stack that GCC's prebuilt device libraries use, read from their PTX.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpstack::gcc::nvptx {

/// Reads an archive only when a name is in none of those before it.
class Libraries {
public:
  explicit Libraries(const std::string &compilerFolder);

  /// The deepest chain of frames below a call to the function, if a library has
  /// it. Calls through pointers and dynamic allocations are not counted, and a
  /// recursion only once.
  std::optional<uint64_t> stackBytes(std::string_view function);

  /// Whether a call to the function may use newlib's one set of variables for
  /// anything but `errno`.
  bool usesNewlibState(std::string_view function);

  /// Reads every archive.
  std::vector<std::string_view> allFunctions();

private:
  struct Definition {
    std::string_view text;
    /// The object file, where static functions are found.
    size_t member = 0;
    std::optional<uint64_t> stackBytes;
  };
  static constexpr size_t AnyMember = 0;

  bool readNextArchive();
  Definition *find(std::string_view function, size_t member);
  /// The function, if a library has it, and all that it calls by name.
  std::vector<Definition *> reachedFrom(std::string_view function);
  uint64_t measure(Definition &definition);

  std::deque<std::string> unread;
  std::deque<std::string> archives;
  size_t members = 0;
  std::map<std::pair<size_t, std::string_view>, Definition> definitions;
};

} // namespace warpstack::gcc::nvptx
