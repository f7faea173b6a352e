// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/ArenaImage.h"

#include "runtime-stubs/device/files/MemoryStore.h"
#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/files/FileSettings.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/mman.h>

namespace warpstack::files {
namespace {

namespace fs = std::filesystem;
namespace memory = device::memory;

constexpr uint64_t LeastNodes = 1024;
constexpr uint32_t CreationMask = 022;

abi::FileArena emptyHeader(uint64_t contentBytes) {
  uint64_t blocks =
      alignUp(contentBytes, abi::ArenaBlockBytes) / abi::ArenaBlockBytes;
  abi::FileArena header = {};
  header.creationMask = CreationMask;
  header.nodes.offset = alignUp(sizeof header, 64);
  header.nodes.count = std::max(LeastNodes, blocks);
  header.blocks.offset = alignUp(
      header.nodes.offset + header.nodes.count * sizeof(abi::FileNode), 256);
  header.blocks.count = blocks;
  return header;
}

Failure storeFailure(const std::string &path, int64_t result) {
  std::string message = "'" + path + "' in the memory store: " +
                        std::strerror(static_cast<int>(-result));
  if (result == -abi::NoSpace)
    return {FailureKind::OutOfMemory, message + "; raise " + SizeVariable};
  return {result == -abi::NoEntry ? FailureKind::NotFound
                                  : FailureKind::InvalidArgument,
          message};
}

Failure cannotRead(const fs::path &path,
                   std::error_code problem = {errno, std::generic_category()}) {
  return {FailureKind::InvalidArgument,
          "cannot read '" + path.string() + "': " + problem.message()};
}

} // namespace

uint64_t ArenaImage::bytesFor(uint64_t contentBytes) {
  abi::ArenaTable blocks = emptyHeader(contentBytes).blocks;
  return blocks.offset + uint64_t{blocks.count} * abi::ArenaBlockBytes;
}

Result<ArenaImage> ArenaImage::create(uint64_t contentBytes) {
  // Pages that are never touched cost nothing, so a device's store may be
  // larger than the host's memory.
  uint64_t bytes = bytesFor(contentBytes);
  void *pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED)
    return Failure{FailureKind::OutOfMemory,
                   std::string("the host has no room for a copy of the memory "
                               "store; lower ") +
                       SizeVariable};
  auto *arena = static_cast<abi::FileArena *>(pages);
  *arena = emptyHeader(contentBytes);
  abi::FileNode &root = memory::nodeAt(*arena, ++arena->nodes.used);
  root.mode = abi::DirectoryType | (0777 & ~CreationMask);
  root.parent = abi::RootNode;
  return ArenaImage(arena, bytes);
}

void ArenaImage::Unmap::operator()(abi::FileArena *pages) const {
  munmap(pages, bytes);
}

Status ArenaImage::forEachPart(
    const std::function<Status(uint64_t, std::span<char>)> &copy) {
  auto copyPart = [&](uint64_t offset, uint64_t bytes) {
    char *start = reinterpret_cast<char *>(arena.get()) + offset;
    return bytes ? copy(offset, {start, bytes}) : Status();
  };
  abi::ArenaTable nodes = arena->nodes;
  abi::ArenaTable blocks = arena->blocks;
  WARPSTACK_TRY(copyPart(0, sizeof *arena));
  if (arena->nodes.offset != nodes.offset || arena->nodes.used > nodes.count ||
      arena->blocks.offset != blocks.offset ||
      arena->blocks.used > blocks.count)
    return Failure{FailureKind::Driver,
                   "a kernel has overwritten the memory store's tables"};
  WARPSTACK_TRY(
      copyPart(nodes.offset, arena->nodes.used * sizeof(abi::FileNode)));
  return copyPart(blocks.offset,
                  uint64_t{arena->blocks.used} * abi::ArenaBlockBytes);
}

Status ArenaImage::makeDirectories(const std::string &path) {
  fs::path made;
  for (const fs::path &name : fs::path(path)) {
    made /= name;
    int64_t result = memory::makeDirectory(*arena, made.c_str(), 0777);
    if (result < 0 && result != -abi::Exists)
      return storeFailure(made, result);
  }
  return {};
}

Status ArenaImage::put(const std::string &path, std::string_view contents) {
  WARPSTACK_TRY(makeDirectories(fs::path(path).parent_path()));
  int64_t node = memory::open(
      *arena, path.c_str(),
      abi::OpenWriteOnly | abi::OpenCreate | abi::OpenTruncate, 0666);
  if (node < 0)
    return storeFailure(path, node);
  int64_t written = memory::write(*arena, memory::nodeAt(*arena, node), 0,
                                  contents.data(), contents.size());
  memory::close(*arena, node);
  if (written != std::ssize(contents))
    return storeFailure(path, written < 0 ? written : -abi::NoSpace);
  return {};
}

Result<uint64_t> ArenaImage::get(const std::string &path, std::span<char> to) {
  int64_t node = memory::find(*arena, path.c_str());
  if (node >= 0 && memory::isDirectory(memory::nodeAt(*arena, node)))
    node = -abi::IsDirectory;
  if (node < 0)
    return storeFailure(path, node);
  abi::FileNode &file = memory::nodeAt(*arena, node);
  memory::read(*arena, file, 0, to.data(), to.size());
  return file.size;
}

Status ArenaImage::preload(const std::string &directory) {
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(
           directory, fs::directory_options::follow_directory_symlink, problem),
       end;
       !problem && entry != end; entry.increment(problem)) {
    std::string path = entry->path().lexically_relative(directory);
    // Pipes, devices and broken links have no contents to copy.
    std::error_code unreadable;
    fs::file_type type = entry->status(unreadable).type();
    if (unreadable && type != fs::file_type::not_found)
      return cannotRead(entry->path(), unreadable);
    if (type == fs::file_type::directory) {
      WARPSTACK_TRY(makeDirectories(path));
    } else if (type == fs::file_type::regular) {
      uint64_t size = entry->file_size(unreadable);
      if (size / abi::ArenaBlockBytes > arena->blocks.count)
        return storeFailure(path, -abi::NoSpace);
      std::string contents(size, '\0');
      if (!std::ifstream(entry->path(), std::ios::binary)
               .read(contents.data(), std::ssize(contents)))
        return cannotRead(entry->path());
      WARPSTACK_TRY(put(path, contents));
    }
  }
  return problem ? cannotRead(directory, problem) : Status();
}

} // namespace warpstack::files
