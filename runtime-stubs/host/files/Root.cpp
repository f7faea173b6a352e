// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Root.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace warpstack::files {
namespace {

/// Unlike open, openat2 refuses bits and modes that have no meaning.
constexpr int KnownFlags =
    O_ACCMODE | O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_APPEND | O_NONBLOCK |
    O_SYNC | O_DIRECT | O_NOFOLLOW | O_NOATIME | O_CLOEXEC | O_PATH | O_TMPFILE;
constexpr int PathFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

/// A rename anywhere on the machine can make the kernel give up on a "..".
constexpr int Attempts = 64;

int64_t openBeneath(int directory, const char *path, int flags, int mode) {
  open_how how = {};
  how.flags = flags & (flags & O_PATH ? PathFlags : KnownFlags);
  how.mode = how.flags & (O_CREAT | (O_TMPFILE & ~O_DIRECTORY)) ? mode : 0;
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
  int64_t result = -EAGAIN;
  for (int attempt = 0; attempt < Attempts && result == -EAGAIN; ++attempt)
    result = systemCall([&] {
      return syscall(SYS_openat2, directory, path, &how, sizeof how);
    });
  return result == -EXDEV ? -EACCES : result;
}

std::string withoutFinalSlash(std::string path) {
  if (path.ends_with('/'))
    path.pop_back();
  return path;
}

} // namespace

struct Root::Entry {
  OwnedDescriptor parent;
  std::string name;
  int64_t error = 0;

  int at() const { return parent ? parent.get() : AT_FDCWD; }
};

Result<Root> Root::confinedTo(const std::string &directory) {
  Root root;
  root.directory = root.open(directory, O_PATH | O_DIRECTORY);
  if (!root.directory)
    return Failure{FailureKind::InvalidArgument,
                   "cannot use '" + directory + "' as the root for files: " +
                       std::strerror(-root.directory.get())};
  if (OwnedDescriptor probe = root.open(".", O_PATH); !probe)
    return Failure{FailureKind::Incompatible,
                   "cannot confine files to '" + directory +
                       "' with openat2, which needs Linux 5.6: " +
                       std::strerror(-probe.get())};

  std::error_code problem;
  auto given = std::filesystem::absolute(directory, problem).lexically_normal();
  auto real = std::filesystem::canonical(directory, problem);
  if (problem)
    return Failure{FailureKind::InvalidArgument,
                   "cannot resolve '" + directory + "': " + problem.message()};
  root.names[0] = withoutFinalSlash(real);
  root.names[1] = withoutFinalSlash(
      std::filesystem::equivalent(given, real, problem) ? given : real);
  return root;
}

/// The kernel refuses every absolute path, even one that starts at the root.
std::string Root::relative(const std::string &path) const {
  if (path.starts_with('/'))
    for (const std::string &name : names)
      if (path == name || path.starts_with(name + '/'))
        return '.' + path.substr(name.size());
  return path;
}

OwnedDescriptor Root::open(const std::string &path, int flags, int mode) const {
  flags |= O_CLOEXEC | O_NOCTTY;
  if (directory)
    return OwnedDescriptor(openBeneath(directory.get(), relative(path).c_str(),
                                       flags, mode & ACCESSPERMS));
  return OwnedDescriptor(
      systemCall([&] { return ::open(path.c_str(), flags, mode); }));
}

// The calls that take an Entry never follow its name, and refuse "..".
Root::Entry Root::locate(const std::string &path) const {
  if (!directory || path.empty())
    return {OwnedDescriptor(), path};
  std::string inside = relative(path);
  if (inside.starts_with('/'))
    return {OwnedDescriptor(), "", -EACCES};
  size_t nameStart = inside.rfind('/', inside.find_last_not_of('/')) + 1;
  Entry entry = {
      open(nameStart ? inside.substr(0, nameStart) : ".", O_PATH | O_DIRECTORY),
      inside.substr(nameStart)};
  entry.error = entry.parent ? 0 : entry.parent.get();
  return entry;
}

int64_t Root::makeDirectory(const std::string &path, int mode) const {
  Entry entry = locate(path);
  if (entry.error)
    return entry.error;
  return systemCall([&] {
    return mkdirat(entry.at(), entry.name.c_str(),
                   directory ? mode & ACCESSPERMS : mode);
  });
}

int64_t Root::remove(const std::string &path, int flags) const {
  Entry entry = locate(path);
  if (entry.error)
    return entry.error;
  return systemCall(
      [&] { return unlinkat(entry.at(), entry.name.c_str(), flags); });
}

int64_t Root::rename(const std::string &from, const std::string &to) const {
  Entry source = locate(from);
  Entry target = locate(to);
  if (source.error || target.error)
    return source.error ? source.error : target.error;
  return systemCall([&] {
    return renameat(source.at(), source.name.c_str(), target.at(),
                    target.name.c_str());
  });
}

} // namespace warpstack::files
