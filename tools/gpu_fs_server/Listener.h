// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The server's socket in the file system.
#pragma once

#include "runtime-stubs/host/files/Connection.h"

#include <memory>
#include <sys/stat.h>

namespace warpstack::files {

class Listener {
public:
  /// Only the owner can connect. It replaces a socket that a dead server left,
  /// and nothing else.
  static Result<std::unique_ptr<Listener>> create(const std::string &path);

  Listener(OwnedDescriptor socket, std::string path);
  /// Removes the socket, unless something else has taken its name.
  ~Listener();

  int descriptor() const { return socket.get(); }

private:
  const OwnedDescriptor socket;
  const std::string path;
  struct stat identity = {};
};

} // namespace warpstack::files
