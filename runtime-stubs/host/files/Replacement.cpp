// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Replacement.h"

#include <cstdio>
#include <fcntl.h>
#include <random>

namespace warpstack::files {
namespace {

namespace fs = std::filesystem;

int64_t require(int64_t result) {
  if (result < 0)
    throw std::system_error(static_cast<int>(-result), std::generic_category());
  return result;
}

/// Hosts that share a directory may have processes of the same number.
std::string uniqueWord() { return std::to_string(std::random_device()()); }

int64_t move(const fs::path &from, const fs::path &to, unsigned flags) {
  return systemCall([&] {
    return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags);
  });
}

bool isSameFile(const fs::path &path, const struct stat &known) {
  struct stat now = {};
  return stat(path.c_str(), &now) == 0 && now.st_ino == known.st_ino;
}

} // namespace

Replacement::Replacement(const fs::path &path) : target(path) {
  auto openFile = [](const fs::path &name, int flags) {
    return OwnedDescriptor(require(systemCall([&] {
      return open(name.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
    })));
  };
  struct stat status = {};
  int64_t result = systemCall([&] { return stat(path.c_str(), &status); });
  if (result != -ENOENT) {
    require(result);
    // This also refuses a file that may not be written.
    file = openFile(path, 0);
    if (!S_ISREG(status.st_mode))
      return;
    found = status;
  }
  while (fs::is_symlink(target))
    target = target.parent_path() / fs::read_symlink(target);

  fs::path name = target.parent_path() / (".warpstack-" + uniqueWord());
  file = openFile(name, O_CREAT | O_EXCL);
  draft = name;
  if (found)
    fchmod(file.get(), found->st_mode & ACCESSPERMS);
}

Replacement::~Replacement() {
  if (!draft.empty())
    unlink(draft.c_str());
}

void Replacement::write(std::string_view bytes) {
  while (!bytes.empty())
    bytes.remove_prefix(require(systemCall(
        [&] { return ::write(file.get(), bytes.data(), bytes.size()); })));
}

// Some file systems report a failed write only now.
void Replacement::close() {
  if (file && ::close(file.release()) != 0)
    require(-errno);
}

bool Replacement::install() {
  close();
  if (draft.empty())
    return true;
  int64_t result =
      move(draft, target, found ? RENAME_EXCHANGE : RENAME_NOREPLACE);
  if (result == 0 && found) {
    if (isSameFile(draft, *found))
      return true;
    require(move(draft, target, RENAME_EXCHANGE));
    return false;
  }
  if (result == -EEXIST)
    return false;
  if (result < 0) {
    // NFS has neither flag, so looking and moving are two steps there.
    if (fs::exists(target) && !(found && isSameFile(target, *found)))
      return false;
    fs::rename(draft, target);
  }
  draft.clear();
  return true;
}

fs::path Replacement::setAside(const std::string &suffix) {
  close();
  fs::path name = target.string() + suffix + uniqueWord();
  // The name may be too long.
  if (move(draft, name, 0) < 0)
    name = draft;
  draft.clear();
  return name;
}

} // namespace warpstack::files
