// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Exporter.h"

#include "runtime-stubs/device/files/MemoryStore.h"
#include "runtime-stubs/host/files/Replacement.h"

#include <algorithm>
#include <fstream>
#include <span>
#include <tuple>
#include <vector>

namespace warpstack::files {
namespace {

namespace fs = std::filesystem;
namespace memory = device::memory;

/// A file with holes can be far larger than the store.
constexpr uint64_t PieceBytes = 1 << 20;

/// By the clock that stamps files.
const timespec processStart = [] {
  timespec now = {};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return now;
}();

bool hasDataOfThisRun(const struct stat &file) {
  return file.st_size != 0 &&
         std::tie(file.st_ctim.tv_sec, file.st_ctim.tv_nsec) >
             std::tie(processStart.tv_sec, processStart.tv_nsec);
}

void addToHash(size_t &hash, std::string_view piece) {
  hash = hash * 31 + std::hash<std::string_view>()(piece);
}

size_t hashOfHostFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(PieceBytes, '\0');
  size_t hash = 0;
  while (file.read(piece.data(), std::ssize(piece)).gcount())
    addToHash(hash, {piece.data(), static_cast<size_t>(file.gcount())});
  return hash;
}

Failure cannotWrite(const std::string &path, const std::string &reason) {
  return {FailureKind::InvalidArgument,
          "cannot write '" + path + "': " + reason};
}

} // namespace

/// Trusts nothing in the arena but its header.
class Exporter::StoredFile {
public:
  static std::vector<StoredFile> allIn(abi::FileArena &arena) {
    std::vector<StoredFile> files;
    for (uint32_t number = abi::RootNode; number <= arena.nodes.used; ++number)
      if (memory::nodeAt(arena, number).parent)
        files.push_back({arena, number});
    return files;
  }

  template <typename Action>
  void forEachPiece(Action action) const {
    std::string piece(std::min(node.size, PieceBytes), '\0');
    for (uint64_t done = 0; done < node.size; done += piece.size())
      action(std::string_view(
          piece.data(),
          memory::read(arena, node, done, piece.data(), piece.size())));
  }

  size_t hash() const {
    size_t hash = 0;
    forEachPiece([&](std::string_view piece) { addToHash(hash, piece); });
    return hash;
  }

  abi::FileArena &arena;
  abi::FileNode &node;
  /// Empty for the root.
  std::string path;
  bool isIntact;

private:
  StoredFile(abi::FileArena &arena, uint32_t number)
      : arena(arena), node(memory::nodeAt(arena, number)),
        isIntact(findPath(number) && node.size <= memory::MaxFileBytes &&
                 isTree(node.firstBlock, 0) && isTree(node.index, 2)) {}

  bool findPath(uint32_t number) {
    for (uint32_t depth = 0; number != abi::RootNode; ++depth) {
      if (number == 0 || std::max(number, depth) > arena.nodes.used)
        return false;
      const abi::FileNode &step = memory::nodeAt(arena, number);
      std::string name(step.name, step.nameBytes);
      if (name == ".." || name.find('/') != name.npos)
        return false;
      path.insert(0, '/' + name);
      number = step.parent;
    }
    return true;
  }

  // NOLINTNEXTLINE(misc-no-recursion): there are three levels
  bool isTree(uint32_t block, int levels) const {
    if (block == 0 || block > arena.blocks.count || levels == 0)
      return block <= arena.blocks.count;
    for (uint32_t below :
         std::span(memory::numbersIn(arena, block), memory::Fanout))
      if (!isTree(below, levels - 1))
        return false;
    return true;
  }
};

void Exporter::notePreloaded(abi::FileArena &arena) {
  for (const StoredFile &file : StoredFile::allIn(arena))
    known[file.path] = file.hash();
}

Status Exporter::exportFile(const StoredFile &file, const std::string &path,
                            Occasion occasion) {
  Replacement replacement(path);
  file.forEachPiece([&](std::string_view piece) { replacement.write(piece); });
  auto keepBoth = [&](const std::string &reason, const char *suffix) {
    return cannotWrite(path, reason + "; this device's is in '" +
                                 replacement.setAside(suffix).string() + "'");
  };

  size_t ours = file.hash();
  bool isCut = file.node.mode & abi::CutShort;
  bool isOpen =
      occasion == Occasion::Trap && file.node.mode & abi::BeingWritten;
  bool isTaken = occasion != Occasion::Request && replacement.original() &&
                 hasDataOfThisRun(*replacement.original());
  if (replacement.original() && (isCut || isOpen || isTaken)) {
    size_t theirs = hashOfHostFile(path);
    auto earlier = known.find(file.path);
    bool isKnown = earlier != known.end();
    if (theirs == ours || (isKnown && earlier->second == ours))
      return {};
    if (isCut || isOpen)
      return keepBoth(isCut ? "the memory store had no room for all of it"
                            : "it was still open at the trap",
                      ".partial-");
    isTaken = !isKnown || earlier->second != theirs;
  }
  if ((isTaken || !replacement.install()) && hashOfHostFile(path) != ours)
    return keepBoth("another device or process has written it in this run, or "
                    "host code has",
                    ".conflict-");
  known[file.path] = ours;
  return {};
}

Status Exporter::run(abi::FileArena &arena, const std::string &directory,
                     Occasion occasion) {
  // The files would land in the host's root.
  if (directory.empty())
    return cannotWrite(directory, "no directory is named");
  // One file that cannot be written does not lose the others.
  std::string failures;
  for (const StoredFile &file : StoredFile::allIn(arena)) {
    fs::path path = directory + file.path;
    Status status;
    try {
      if (!file.isIntact) {
        status = cannotWrite(path, "a kernel has left it in pieces");
      } else if (memory::isDirectory(file.node)) {
        fs::create_directories(path);
      } else {
        fs::create_directories(path.parent_path());
        status = exportFile(file, path, occasion);
      }
    } catch (const std::system_error &error) {
      status = cannotWrite(path, error.code().message());
    }
    if (!status)
      failures += (failures.empty() ? "" : "\n  ") + status.error().message;
  }
  return failures.empty() ? Status()
                          : Failure{FailureKind::InvalidArgument, failures};
}

} // namespace warpstack::files
