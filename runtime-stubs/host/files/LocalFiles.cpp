// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/LocalFiles.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace warpstack::files {
namespace {

// Flags, errors and status pass between the device and Linux unchanged.
static_assert(abi::OpenCreate == O_CREAT && abi::OpenAppend == O_APPEND &&
              abi::OpenDirectory == O_DIRECTORY &&
              (abi::OpenUnnamed | abi::OpenDirectory) == O_TMPFILE);
static_assert(abi::NotEmpty == ENOTEMPTY && abi::NotSupported == ENOTSUP);
static_assert(sizeof(abi::FileStatus) == sizeof(struct stat) &&
              offsetof(abi::FileStatus, size) ==
                  offsetof(struct stat, st_size));

/// Copies first, since the client can change its bytes at any time.
std::vector<std::string> takePaths(std::span<const char> sent) {
  std::vector<std::string> paths;
  if (sent.size() > 2 * size_t{abi::MaxPathBytes})
    return paths;
  std::string bytes(sent.begin(), sent.end());
  if (bytes.ends_with('\0'))
    for (size_t next = 0; next < bytes.size(); next += paths.back().size() + 1)
      paths.emplace_back(&bytes[next]);
  return paths;
}

/// Only once the soft limit is in the way, since it protects users of select.
bool raiseDescriptorLimit() {
  rlimit limit = {};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         std::exchange(limit.rlim_cur, limit.rlim_max) != limit.rlim_max &&
         setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

} // namespace

int64_t describeDescriptor(int descriptor, char *to) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0)
    return -errno;
  std::memcpy(to, &status, sizeof status);
  return 0;
}

bool LocalFiles::refuses(const OwnedDescriptor &file) const {
  struct stat status = {};
  return limits.ordinaryFilesOnly && file && fstat(file.get(), &status) == 0 &&
         !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) &&
         !S_ISLNK(status.st_mode);
}

bool LocalFiles::refuses(const std::string &path) const {
  return limits.ordinaryFilesOnly &&
         refuses(root->open(path, O_PATH | O_NOFOLLOW));
}

int64_t LocalFiles::open(const Root &from, const std::string &path,
                         uint32_t flags, uint32_t mode) {
  while (searchStart < files.size() && files[searchStart])
    ++searchStart;
  size_t place = searchStart;
  if (place >= limits.openFiles)
    return -EMFILE;
  if (limits.ordinaryFilesOnly)
    flags |= O_NONBLOCK;
  OwnedDescriptor file =
      from.open(path, static_cast<int>(flags), static_cast<int>(mode));
  if (!file)
    return file.get();
  if (refuses(file))
    return -EACCES;
  files.resize(std::max(files.size(), place + 1));
  files[place] = std::move(file);
  return static_cast<int64_t>(place) + abi::FirstFileHandle;
}

int64_t LocalFiles::onPaths(const FileRequest &request, std::span<char> data) {
  std::vector<std::string> paths = takePaths(data.first(request.sendBytes));
  if (paths.size() != pathCount(request.operation))
    return -EINVAL;
  const std::string &path = paths[0];
  switch (request.operation) {
  case FileOperation::Open:
    return open(*root, path, request.flags, request.mode);
  case FileOperation::PathStatus: {
    OwnedDescriptor file = root->open(path, O_PATH);
    return file ? describeDescriptor(file.get(), data.data()) : file.get();
  }
  case FileOperation::MakeDirectory:
    return root->makeDirectory(path, static_cast<int>(request.mode));
  case FileOperation::RemoveDirectory:
    return root->remove(path, AT_REMOVEDIR);
  // The server's own socket may be under the root.
  case FileOperation::Unlink:
    return refuses(path) ? -EACCES : root->remove(path, 0);
  default:
    return refuses(path) || refuses(paths[1]) ? -EACCES
                                              : root->rename(path, paths[1]);
  }
}

int64_t LocalFiles::onHandle(const FileRequest &request, std::span<char> data) {
  auto place =
      static_cast<size_t>(int64_t{request.handle} - abi::FirstFileHandle);
  if (place >= files.size() || !files[place])
    return -EBADF;
  int file = files[place].get();
  bool advances = request.offset == abi::AtPosition;
  switch (request.operation) {
  case FileOperation::Reopen:
    // This names the open file itself, so it cannot lead out of the root.
    return open(Root(), "/proc/self/fd/" + std::to_string(file),
                request.flags & (O_ACCMODE | O_TRUNC | O_APPEND), 0);
  case FileOperation::Close:
    searchStart = std::min(searchStart, place);
    return close(files[place].release()) == 0 ? 0 : -errno;
  case FileOperation::Read:
    return systemCall([&] {
      return advances ? read(file, data.data(), request.receiveBytes)
                      : pread(file, data.data(), request.receiveBytes,
                              request.offset);
    });
  case FileOperation::Write:
    return systemCall([&] {
      return advances
                 ? write(file, data.data(), request.sendBytes)
                 : pwrite(file, data.data(), request.sendBytes, request.offset);
    });
  case FileOperation::Seek:
    return systemCall([&] {
      return lseek(file, request.offset, static_cast<int>(request.flags));
    });
  case FileOperation::Status:
    return describeDescriptor(file, data.data());
  case FileOperation::Truncate:
    return systemCall([&] { return ftruncate(file, request.offset); });
  case FileOperation::Synchronize:
    return systemCall([&] { return fsync(file); });
  default:
    return systemCall(
        [&] { return fcntl(file, F_SETFL, fcntl(file, F_GETFL) | O_APPEND); });
  }
}

int64_t LocalFiles::perform(const FileRequest &request, std::span<char> data) {
  int64_t result = attempt(request, data);
  return result == -EMFILE && raiseDescriptorLimit() ? attempt(request, data)
                                                     : result;
}

int64_t LocalFiles::attempt(const FileRequest &request, std::span<char> data) {
  if (!fits(request, data.size()))
    return -EINVAL;
  if (pathCount(request.operation) != 0)
    return onPaths(request, data);
  switch (request.operation) {
  case FileOperation::Reopen:
  case FileOperation::Close:
  case FileOperation::Read:
  case FileOperation::Write:
  case FileOperation::Seek:
  case FileOperation::Status:
  case FileOperation::Truncate:
  case FileOperation::Synchronize:
  case FileOperation::Append:
    return onHandle(request, data);
  default:
    return -ENOSYS;
  }
}

} // namespace warpstack::files
