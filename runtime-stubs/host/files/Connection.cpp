// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Connection.h"

#include <cstring>
#include <sys/mman.h>
#include <sys/socket.h>

namespace warpstack::files {
namespace {

/// A message with room for one descriptor.
struct Message {
  Message(void *bytes, size_t count, bool withDescriptor) : part{bytes, count} {
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    if (withDescriptor) {
      header.msg_control = control;
      header.msg_controllen = sizeof control;
    }
  }

  iovec part;
  msghdr header = {};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
};

bool succeeded(int64_t moved) {
  if (moved <= 0)
    errno = moved == 0 ? ECONNRESET : moved == -EAGAIN ? ETIMEDOUT : -moved;
  return moved > 0;
}

} // namespace

Result<sockaddr_un> socketAddress(const std::string &path) {
  sockaddr_un address = {};
  address.sun_family = AF_UNIX;
  if (path.empty() || path.size() >= sizeof address.sun_path)
    return Failure{FailureKind::InvalidArgument,
                   "the path of a socket has from 1 to " +
                       std::to_string(sizeof address.sun_path - 1) +
                       " bytes, and '" + path + "' has " +
                       std::to_string(path.size())};
  path.copy(address.sun_path, path.size());
  return address;
}

Connection::~Connection() {
  if (!mapping.empty())
    munmap(mapping.data(), mapping.size());
}

bool Connection::peerIsSameUser() const {
  ucred peer = {};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return false;
  errno = EACCES;
  return peer.uid == geteuid();
}

bool Connection::setTimeout(std::chrono::milliseconds timeout) {
  timeval time = {timeout.count() / 1000, timeout.count() % 1000 * 1000};
  for (int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    if (setsockopt(socket.get(), SOL_SOCKET, option, &time, sizeof time) != 0)
      return false;
  return true;
}

bool Connection::send(const void *bytes, size_t count, int passed) {
  for (size_t done = 0; done < count; passed = -1) {
    Message message(static_cast<char *>(const_cast<void *>(bytes)) + done,
                    count - done, passed >= 0);
    if (cmsghdr *control = CMSG_FIRSTHDR(&message.header)) {
      control->cmsg_len = CMSG_LEN(sizeof passed);
      control->cmsg_level = SOL_SOCKET;
      control->cmsg_type = SCM_RIGHTS;
      std::memcpy(CMSG_DATA(control), &passed, sizeof passed);
    }
    int64_t sent = systemCall(
        [&] { return sendmsg(socket.get(), &message.header, MSG_NOSIGNAL); });
    if (!succeeded(sent))
      return false;
    done += sent;
  }
  return true;
}

bool Connection::receive(void *bytes, size_t count, OwnedDescriptor *passed) {
  for (size_t done = 0; done < count;) {
    // With no room for them, the kernel closes descriptors that are sent.
    Message message(static_cast<char *>(bytes) + done, count - done, passed);
    int64_t got = systemCall([&] {
      return recvmsg(socket.get(), &message.header, MSG_CMSG_CLOEXEC);
    });
    if (!succeeded(got))
      return false;
    cmsghdr *control = CMSG_FIRSTHDR(&message.header);
    if (passed && control && control->cmsg_type == SCM_RIGHTS) {
      int descriptor = -1;
      std::memcpy(&descriptor, CMSG_DATA(control), sizeof descriptor);
      *passed = OwnedDescriptor(descriptor);
    }
    done += got;
  }
  return true;
}

bool Connection::mapWindow(const OwnedDescriptor &memory, size_t bytes) {
  void *start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (start == MAP_FAILED)
    return false;
  mapping = {static_cast<char *>(start), bytes};
  return true;
}

} // namespace warpstack::files
