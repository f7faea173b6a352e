// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A client's requests, as gpu_fs_server carries them out. The input is a series
// of FileRequests, each followed by a byte for a length and that much data.
#include "runtime-stubs/host/files/LocalFiles.h"
#include "test/fuzz/Target.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace warpstack::fuzz {
namespace {

using namespace files;

constexpr size_t WindowBytes = 512;
constexpr rlim_t MaxFileBytes = 1 << 20;

/// A temporary folder with the root at a/b/root, and a file beside the root.
struct Sandbox {
  Sandbox() {
    std::string name = fs::temp_directory_path() / "warpstack-fuzz-XXXXXX";
    require(mkdtemp(name.data()), "a temporary folder can be made");
    top = name;
    fs::create_directories(root());
    std::ofstream(outside()) << "kept";
    struct stat status = {};
    stat(outside().c_str(), &status);
    outsideInode = status.st_ino;
    std::signal(SIGXFSZ, SIG_IGN);
  }
  ~Sandbox() { remove(top); }

  fs::path root() const { return top / "a/b/root"; }
  fs::path outside() const { return top / "a/b/outside"; }

  /// A request can make a folder that its owner cannot read.
  static void remove(const fs::path &path) {
    if (fs::is_directory(fs::symlink_status(path))) {
      fs::permissions(path, fs::perms::owner_all);
      for (const fs::path &entry : fs::directory_iterator(path))
        remove(entry);
    }
    fs::remove(path);
  }

  /// Keeps each path in the sandbox, even if confinement to the root is broken.
  std::string contain(std::string_view data) const {
    std::string paths;
    while (!data.empty()) {
      bool ended = data.find('\0') != data.npos;
      std::string path(takeUntil(data, '\0'));
      int ascents = 0;
      for (size_t at = 0; (at = path.find("..", at)) != path.npos; ++at)
        if (++ascents > 2)
          path[at] = '_';
      paths += (path.starts_with('/') ? root().string() : "") + path;
      paths.append(ended, '\0');
    }
    return paths;
  }

  fs::path top;
  uint64_t outsideInode;
};

void perform(const Sandbox &sandbox, LocalFiles &files,
             std::string_view &input) {
  auto request = take<FileRequest>(input);
  size_t length = take<uint8_t>(input);
  std::string_view data = input.substr(0, length);
  input.remove_prefix(data.size());
  std::string sent = sandbox.contain(data);
  if (request.sendBytes == data.size())
    request.sendBytes = sent.size();
  std::vector<char> window(WindowBytes);
  sent.copy(window.data(), window.size());

  int64_t result = files.perform(request, window);
  require(result > -4096, "an error is one of Linux's");
  require(abi::receivedBytes(request, result) <= WindowBytes,
          "an answer fits the window");
  if (request.operation != FileOperation::Open || result < 0)
    return;
  abi::FileStatus opened;
  files.perform({.operation = FileOperation::Status,
                 .handle = static_cast<int32_t>(result),
                 .receiveBytes = sizeof opened},
                window);
  std::memcpy(&opened, window.data(), sizeof opened);
  require(opened.inode != sandbox.outsideInode,
          "the file outside the root is not opened");
}

} // namespace

void run(std::string_view input) {
  static Sandbox sandbox;
  fs::create_directories(sandbox.root());
  fs::create_symlink(sandbox.outside(), sandbox.root() / "l");
  rlimit before = {};
  getrlimit(RLIMIT_FSIZE, &before);
  rlimit small = {std::min(MaxFileBytes, before.rlim_max), before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);

  Result<Root> root = Root::confinedTo(sandbox.root());
  require(bool(root), "the root can be opened");
  LocalFiles files(std::make_shared<Root>(std::move(*root)),
                   {.openFiles = 8, .ordinaryFilesOnly = true});
  while (!input.empty())
    perform(sandbox, files, input);

  setrlimit(RLIMIT_FSIZE, &before);
  require(fs::is_directory(sandbox.root()), "the root stays");
  Sandbox::remove(sandbox.root());
  require(std::distance(fs::recursive_directory_iterator(sandbox.top), {}) ==
                  3 &&
              fs::file_size(sandbox.outside()) == 4,
          "nothing outside the root changes");
}

} // namespace warpstack::fuzz
