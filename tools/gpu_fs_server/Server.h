// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Serves any number of programs, each on a thread and with handles of its own.
#pragma once

#include "runtime-stubs/host/files/Connection.h"
#include "runtime-stubs/host/files/LocalFiles.h"

#include <condition_variable>
#include <list>
#include <mutex>

namespace warpstack::files {

class Server {
public:
  /// `descriptors` is how many the process may have open.
  Server(Root root, size_t descriptors);
  /// Lets each request in progress finish, and ends every connection.
  ~Server();

  /// Accepts clients until `stop` can be read.
  void run(int listener, int stop);

private:
  void admit(OwnedDescriptor socket);
  void serve(Connection &client);

  const std::shared_ptr<const Root> root;
  const LocalFiles::Limits limits;

  std::mutex mutex;
  std::condition_variable left;
  std::list<Connection> clients;
};

} // namespace warpstack::files
