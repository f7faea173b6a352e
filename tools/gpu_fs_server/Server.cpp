// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/gpu_fs_server/Server.h"

#include <algorithm>
#include <cstdio>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <thread>

namespace warpstack::files {
namespace {

using namespace std::chrono_literals;

constexpr size_t MaxClients = 4096;
/// A connection that says nothing does not keep its thread for long.
constexpr auto GreetingTimeout = 10s;
/// How long to leave clients waiting when descriptors or memory have run out.
constexpr int RestMilliseconds = 100;

/// The seals keep a client from shrinking it, which would fault the server.
OwnedDescriptor makeWindow() {
  OwnedDescriptor memory(
      memfd_create("gpu_fs_server", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!memory || ftruncate(memory.get(), TransferBytes) != 0 ||
      fcntl(memory.get(), F_ADD_SEALS,
            F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
    return OwnedDescriptor();
  return memory;
}

bool greet(Connection &client) {
  abi::FileGreeting theirs;
  if (!client.peerIsSameUser() || !client.setTimeout(GreetingTimeout) ||
      !client.receive(&theirs, sizeof theirs) ||
      theirs.magic != abi::FileSocketMagic)
    return false;
  abi::FileGreeting ours;
  if (theirs.version < ours.version) {
    client.send(&ours, sizeof ours);
    return false;
  }
  ours.windowBytes = TransferBytes;
  OwnedDescriptor memory = makeWindow();
  return memory && client.mapWindow(memory, TransferBytes) &&
         client.send(&ours, sizeof ours, memory.get()) &&
         client.setTimeout(0ms);
}

} // namespace

// Neither one client's files nor the connections can take all the descriptors.
Server::Server(Root root, size_t descriptors)
    : root(std::make_shared<Root>(std::move(root))),
      limits{.openFiles = descriptors / 4, .ordinaryFilesOnly = true} {}

Server::~Server() {
  std::unique_lock lock(mutex);
  for (Connection &client : clients)
    shutdown(client.descriptor(), SHUT_RDWR);
  left.wait(lock, [&] { return clients.empty(); });
}

void Server::serve(Connection &client) {
  if (!greet(client))
    return;
  LocalFiles files(root, limits);
  for (FileRequest request; client.receive(&request, sizeof request);) {
    int64_t result = files.perform(request, client.window());
    if (!client.send(&result, sizeof result))
      return;
  }
}

void Server::admit(OwnedDescriptor socket) {
  std::lock_guard lock(mutex);
  if (size_t most = std::min(MaxClients, limits.openFiles);
      clients.size() >= most) {
    std::fprintf(stderr, "gpu_fs_server: refused a client: the limit is %zu\n",
                 most);
    return;
  }
  auto client = clients.emplace(clients.end(), std::move(socket));
  try {
    std::thread([this, client] {
      serve(*client);
      std::unique_lock lock(mutex);
      clients.erase(client);
      std::notify_all_at_thread_exit(left, std::move(lock));
    }).detach();
  } catch (const std::system_error &error) {
    std::fprintf(stderr, "gpu_fs_server: cannot serve a client: %s\n",
                 error.what());
    clients.erase(client);
  }
}

void Server::run(int listener, int stop) {
  pollfd watched[] = {{stop, POLLIN, 0}, {listener, POLLIN, 0}};
  while (!watched[0].revents) {
    OwnedDescriptor socket(systemCall(
        [&] { return accept4(listener, nullptr, nullptr, SOCK_CLOEXEC); }));
    bool rests = !socket && socket.get() != -EAGAIN;
    if (socket)
      admit(std::move(socket));
    poll(watched, rests ? 1 : 2, rests ? RestMilliseconds : -1);
  }
}

} // namespace warpstack::files
