// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/gpu_fs_server/Listener.h"

#include <cstring>
#include <sys/socket.h>

namespace warpstack::files {
namespace {

OwnedDescriptor makeSocket() {
  return OwnedDescriptor(
      socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

Failure cannotListen(const std::string &path, const std::string &reason) {
  return {FailureKind::InvalidArgument,
          "cannot listen on '" + path + "': " + reason};
}

Status removeIfStale(const sockaddr_un &address) {
  const char *path = address.sun_path;
  struct stat status = {};
  if (lstat(path, &status) != 0)
    return {};
  if (!S_ISSOCK(status.st_mode))
    return cannotListen(path, "it exists and is not a socket");
  OwnedDescriptor probe = makeSocket();
  if (connect(probe.get(), reinterpret_cast<const sockaddr *>(&address),
              sizeof address) == 0 ||
      errno == EAGAIN)
    return cannotListen(path, "another server is using it");
  if (errno != ECONNREFUSED || unlink(path) != 0)
    return cannotListen(path, std::strerror(errno));
  return {};
}

} // namespace

Result<std::unique_ptr<Listener>> Listener::create(const std::string &path) {
  Result<sockaddr_un> address = socketAddress(path);
  WARPSTACK_TRY(address);
  WARPSTACK_TRY(removeIfStale(*address));

  // The mask leaves no moment in which others could connect.
  OwnedDescriptor made = makeSocket();
  mode_t mask = umask(0177);
  bool bound = made && bind(made.get(), reinterpret_cast<sockaddr *>(&*address),
                            sizeof *address) == 0;
  umask(mask);
  if (!bound || listen(made.get(), SOMAXCONN) != 0)
    return cannotListen(path, std::strerror(errno));
  return std::make_unique<Listener>(std::move(made), path);
}

Listener::Listener(OwnedDescriptor socket, std::string path)
    : socket(std::move(socket)), path(std::move(path)) {
  lstat(this->path.c_str(), &identity);
}

Listener::~Listener() {
  struct stat now = {};
  if (lstat(path.c_str(), &now) == 0 && now.st_dev == identity.st_dev &&
      now.st_ino == identity.st_ino)
    unlink(path.c_str());
}

} // namespace warpstack::files
