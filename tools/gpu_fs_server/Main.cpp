// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// gpu_fs_server: the files under one directory, for device code.
#include "tools/gpu_fs_server/Listener.h"
#include "tools/gpu_fs_server/Server.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <getopt.h>
#include <sys/resource.h>
#include <sys/signalfd.h>

using namespace warpstack;
using namespace warpstack::files;

namespace {

constexpr char Usage[] = R"(usage: gpu_fs_server --root DIR --socket PATH

Serves the files under DIR to device code, until SIGTERM or SIGINT. Start a
program with `warpstack run --fs-socket PATH`, or set WARPSTACK_FS_SOCKET.

  --root DIR      No path can lead out of this directory
  --socket PATH   The Unix socket to make; only its owner can use it
  --help          Print this
  --version       Print the version
)";

constexpr int UsageStatus = 2;

size_t raiseDescriptorLimit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  rlimit raised = {limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur
                                                : limit.rlim_cur;
}

/// Can be read once the server is asked to stop.
OwnedDescriptor watchSignals() {
  // A client can cause these, and gets an error instead.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return OwnedDescriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

Status serve(const std::string &directory, const std::string &socket) {
  OwnedDescriptor stop = watchSignals();
  if (!stop)
    return Failure{FailureKind::Driver, std::string("cannot watch signals: ") +
                                            std::strerror(errno)};
  Result<Root> root = Root::confinedTo(directory);
  WARPSTACK_TRY(root);
  Server server(std::move(*root), raiseDescriptorLimit());
  auto listener = Listener::create(socket);
  WARPSTACK_TRY(listener);
  std::printf("gpu_fs_server: serving %s on %s\n", directory.c_str(),
              socket.c_str());
  std::fflush(stdout);
  server.run((*listener)->descriptor(), stop.get());
  return {};
}

int refuse(const std::string &reason) {
  if (!reason.empty())
    std::fprintf(stderr, "gpu_fs_server: %s\n", reason.c_str());
  std::fputs(Usage, stderr);
  return UsageStatus;
}

} // namespace

int main(int argc, char **argv) {
  const option options[] = {{"root", required_argument, nullptr, 'r'},
                            {"socket", required_argument, nullptr, 's'},
                            {"help", no_argument, nullptr, 'h'},
                            {"version", no_argument, nullptr, 'v'},
                            {}};
  const char *root = nullptr;
  const char *socket = nullptr;
  for (int key; (key = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    switch (key) {
    case 'r':
      root = optarg;
      break;
    case 's':
      socket = optarg;
      break;
    case 'h':
      std::fputs(Usage, stdout);
      return 0;
    case 'v':
      std::printf("gpu_fs_server " WARPSTACK_VERSION " (protocol %u)\n",
                  abi::FileProtocolVersion);
      return 0;
    default:
      // getopt_long has said what is wrong.
      return refuse("");
    }
  }
  if (optind < argc)
    return refuse(std::string("unexpected argument '") + argv[optind] + "'");
  if (!root || !socket)
    return refuse(root ? "--socket is missing" : "--root is missing");

  Status status = serve(root, socket);
  if (!status)
    std::fprintf(stderr, "gpu_fs_server: %s\n", status.error().message.c_str());
  return status ? 0 : 1;
}
