// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/RemoteFiles.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sys/socket.h>

namespace warpstack::files {
namespace {

Failure lastError() { return {FailureKind::Driver, std::strerror(errno)}; }

} // namespace

Status RemoteFiles::connect() {
  Result<sockaddr_un> address = socketAddress(socketPath);
  WARPSTACK_TRY(address);
  OwnedDescriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!made)
    return lastError();
  Connection &server = connection.emplace(std::move(made));
  abi::FileGreeting greeting;
  OwnedDescriptor memory;
  if (!server.setTimeout(timeout) ||
      ::connect(server.descriptor(), reinterpret_cast<sockaddr *>(&*address),
                sizeof *address) != 0 ||
      !server.peerIsSameUser() || !server.send(&greeting, sizeof greeting) ||
      !server.receive(&greeting, sizeof greeting, &memory))
    return lastError();

  if (greeting.magic != abi::FileSocketMagic)
    return Failure{FailureKind::Incompatible, "it is not a gpu_fs_server"};
  if (greeting.version != abi::FileProtocolVersion || !memory ||
      greeting.windowBytes < TransferBytes)
    return Failure{FailureKind::Incompatible,
                   "it speaks version " + std::to_string(greeting.version) +
                       " of the protocol, and this runtime version " +
                       std::to_string(abi::FileProtocolVersion)};
  if (!server.mapWindow(memory, TransferBytes))
    return lastError();
  return {};
}

Result<int64_t> RemoteFiles::exchange(const FileRequest &request,
                                      std::span<char> data) {
  if (!connection)
    WARPSTACK_TRY(connect());
  char *window = connection->window().data();
  std::copy_n(data.data(), request.sendBytes, window);
  int64_t result = 0;
  if (!connection->send(&request, sizeof request) ||
      !connection->receive(&result, sizeof result))
    return lastError();
  if ((request.operation == FileOperation::Read &&
       result > request.receiveBytes) ||
      (request.operation == FileOperation::Write && result > request.sendBytes))
    return Failure{FailureKind::Driver, "it moved more bytes than were asked"};
  std::copy_n(window, abi::receivedBytes(request, result), data.data());
  return result;
}

int64_t RemoteFiles::perform(const FileRequest &request, std::span<char> data) {
  if (lost)
    return -EIO;
  if (!fits(request, std::min<size_t>(data.size(), TransferBytes)))
    return -EINVAL;
  Result<int64_t> result = exchange(request, data);
  if (result)
    return *result;
  std::fprintf(stderr, "warpstack: cannot use the file server at %s: %s\n",
               socketPath.c_str(), result.error().message.c_str());
  lost = true;
  connection.reset();
  return -EIO;
}

} // namespace warpstack::files
