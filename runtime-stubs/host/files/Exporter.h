// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Copies a memory store to a directory of the host, and loses nothing there.
#pragma once

#include "entry-abi/FileArena.h"
#include "runtime-stubs/host/Result.h"

#include <map>
#include <string>

namespace warpstack::files {

/// There is one for each store. A file that may not replace the host's is put
/// beside it, and the export fails.
class Exporter {
public:
  enum class Occasion {
    /// The program has asked, so it means to replace what is there.
    Request,
    /// What has changed since the process started is another's work.
    End,
    /// The same, and the store may have been left in the middle of a change.
    Trap,
  };

  /// Notes that the store's files have come from the host.
  void notePreloaded(abi::FileArena &arena);
  Status run(abi::FileArena &arena, const std::string &directory,
             Occasion occasion);

private:
  class StoredFile;
  Status exportFile(const StoredFile &file, const std::string &path,
                    Occasion occasion);

  /// By path in the store: a hash of the contents that last came or went.
  std::map<std::string, size_t> known;
};

} // namespace warpstack::files
