// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For AMD, a mkoffload that lacks #embed writes the image as a C array of
// numbers, and compiling that is most of a link. A string compiles at once.
//
// This program is found in place of mkoffload, and then of the cc1 or cc1plus
// that mkoffload starts. It rewrites the array, and runs the one it stands for.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

#include <unistd.h>

namespace fs = std::filesystem;

namespace {

constexpr std::string_view ArrayStart = "static unsigned char gcn_code[] = {";

/// Gives nothing unless the text is a list of bytes, each with its comma.
std::string toStringLiteral(std::string_view numbers) {
  std::string literal = "\"";
  unsigned byte = 0;
  for (char letter : numbers) {
    if (letter == ',') {
      literal += {'\\', char('0' + byte / 64), char('0' + byte / 8 % 8),
                  char('0' + byte % 8)};
      byte = 0;
    } else if (letter >= '0' && letter <= '9') {
      byte = byte * 10 + (letter - '0');
    } else if (!std::isspace(static_cast<unsigned char>(letter))) {
      return {};
    }
  }
  return literal + '"';
}

/// The string is a byte longer, but the descriptor has the size as a number.
bool rewriteArray(const fs::path &source) {
  std::string text =
      (std::ostringstream() << std::ifstream(source).rdbuf()).str();
  size_t start = text.find(ArrayStart);
  size_t end = text.find('}', start);
  if (end == std::string::npos)
    return true;
  start += ArrayStart.size();
  std::string literal =
      toStringLiteral(std::string_view(text).substr(start, end - start));
  return literal.empty() || std::ofstream(source)
                                << text.replace(start, end - start, literal)
                                << std::flush;
}

/// Skips any other installation too, which would hand the job back.
fs::path findOriginal(const fs::path &name, const std::string &folders) {
  std::istringstream list(folders);
  for (std::string folder; getline(list, folder, ':');)
    if (fs::path program = folder / name;
        folder.find("/warpstack-quick-image/") == std::string::npos &&
        access(program.c_str(), X_OK) == 0)
      return program;
  return {};
}

} // namespace

int main(int count, char **words) {
  const char *setting = getenv("COMPILER_PATH");
  std::string folders = setting ? setting : "";
  fs::path self = words[0];
  fs::path name = self.filename();
  if (name == "mkoffload") {
    name = "accel" / self.parent_path().filename() / name;
    // Only here, so that the user's own sources never come this way.
    setenv("COMPILER_PATH",
           ((self.parent_path() / "host").string() + ':' + folders).c_str(), 1);
  } else {
    for (int i = 1; i < count; ++i)
      if (std::string_view(words[i]).ends_with(".c") &&
          std::string_view(words[i - 1]) != "-dumpbase" &&
          !rewriteArray(words[i])) {
        perror(("warpstack: cannot write " + std::string(words[i])).c_str());
        return EXIT_FAILURE;
      }
  }
  std::string original = findOriginal(name, folders);
  words[0] = original.data();
  execv(words[0], words);
  perror(("warpstack: cannot run GCC's " + name.string()).c_str());
  return EXIT_FAILURE;
}
