// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Without libFuzzer: runs a target on every file in the given folders.
#include "test/fuzz/Target.h"

#include <filesystem>
#include <fstream>
#include <vector>

int main(int argc, char **argv) {
  size_t count = 0;
  for (int i = 1; i < argc; ++i)
    for (const auto &entry : std::filesystem::directory_iterator(argv[i])) {
      std::fprintf(stderr, "%s\n", entry.path().c_str());
      // Of the exact size, so that a sanitizer sees a read past the end.
      std::vector<char> bytes(entry.file_size());
      if (!std::ifstream(entry.path()).read(bytes.data(), std::ssize(bytes)))
        return 1;
      warpstack::fuzz::run({bytes.data(), bytes.size()});
      ++count;
    }
  return count == 0;
}
