// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/FileSettings.h"

#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/files/LocalFiles.h"
#include "runtime-stubs/host/files/RemoteFiles.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <sys/resource.h>

namespace warpstack::files {
namespace {

/// Far below what the arena's 32-bit block numbers allow.
constexpr uint64_t MaxMemoryBytes = uint64_t{1} << 40;
constexpr uint32_t MaxTimeoutSeconds = 24 * 60 * 60;

std::string valueOf(const char *variable) {
  const char *text = std::getenv(variable);
  return text ? text : "";
}

Failure refuse(const char *variable, const std::string &reason) {
  return {FailureKind::InvalidArgument,
          std::string(variable) + ": '" + valueOf(variable) + "' " + reason};
}

Result<uint32_t> readCount(const char *variable, uint32_t least, uint32_t most,
                           uint32_t otherwise) {
  std::string text = valueOf(variable);
  if (text.empty())
    return otherwise;
  uint32_t count = 0;
  const char *end = text.data() + text.size();
  auto parsed = std::from_chars(text.data(), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end || count < least ||
      count > most)
    return refuse(variable, "is not a number from " + std::to_string(least) +
                                " to " + std::to_string(most));
  return count;
}

std::string readPath(const char *variable) {
  return absolutePath(valueOf(variable));
}

/// Whether the directory can be written, or else made.
bool canFill(std::filesystem::path directory) {
  std::error_code ignored;
  while (!std::filesystem::exists(directory, ignored) &&
         directory.has_relative_path())
    directory = directory.parent_path();
  return access((directory / ".").c_str(), W_OK | X_OK) == 0;
}

Status findDirectories() {
  std::error_code ignored;
  for (const char *variable : {RootVariable, PreloadVariable})
    if (std::string path = readPath(variable);
        !path.empty() && !std::filesystem::is_directory(path, ignored))
      return Failure{FailureKind::NotFound,
                     refuse(variable, "is not a directory").message};
  return {};
}

Status readPaths(FileSettings &settings) {
  settings.root = readPath(RootVariable);
  settings.socket = readPath(SocketVariable);
  settings.preloadDirectory = readPath(PreloadVariable);
  settings.exportDirectory = readPath(ExportVariable);
  // At the end it would be too late to save the files.
  if (!settings.exportDirectory.empty() && !canFill(settings.exportDirectory))
    return refuse(ExportVariable, "is not a directory that can be written");
  if (settings.socket.empty())
    return {};
  if (!settings.root.empty())
    return refuse(RootVariable, std::string("cannot be used with ") +
                                    SocketVariable +
                                    ": the server has its own root");
  // A relative path may fit where the absolute one does not.
  if (!socketAddress(settings.socket))
    settings.socket = valueOf(SocketVariable);
  if (Result<sockaddr_un> address = socketAddress(settings.socket); !address)
    return address.error().within(SocketVariable);
  return {};
}

/// With these, device code can open as many files as the host could.
uint32_t sparesBeyond(uint32_t openFiles) {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::clamp<rlim_t>(limit.rlim_max, openFiles,
                            abi::MaxDescriptors - abi::Borrowers) -
         openFiles;
}

Status readLimits(FileSettings &settings) {
  if (std::string text = valueOf(SizeVariable); !text.empty()) {
    Result<uint64_t> bytes = parseSize(text);
    if (!bytes)
      return bytes.error().within(SizeVariable);
    if (*bytes > MaxMemoryBytes)
      return refuse(SizeVariable, "is more than the limit of 1024G (a number "
                                  "with no unit counts KiB)");
    settings.memoryBytes = *bytes;
  }
  Result<uint32_t> openFiles =
      readCount(OpenFilesVariable, 4, abi::MaxDescriptors, settings.openFiles);
  WARPSTACK_TRY(openFiles);
  settings.openFiles = *openFiles;
  if (valueOf(OpenFilesVariable).empty())
    settings.spareFiles = sparesBeyond(settings.openFiles);
  Result<uint32_t> seconds = readCount(TimeoutVariable, 1, MaxTimeoutSeconds,
                                       settings.timeout.count() / 1000);
  WARPSTACK_TRY(seconds);
  settings.timeout = std::chrono::seconds(*seconds);
  return {};
}

} // namespace

Result<FileSettings> readFileSettings() {
  FileSettings settings;
  std::string store = valueOf(StoreVariable);
  if (store == "memory")
    settings.store = abi::FileStore::Memory;
  else if (store != "host" && !store.empty())
    return refuse(StoreVariable, "is not a store: write host or memory");
  WARPSTACK_TRY(readPaths(settings));
  WARPSTACK_TRY(readLimits(settings));

  if (settings.store != abi::FileStore::Memory)
    for (const char *variable : {PreloadVariable, ExportVariable})
      if (!valueOf(variable).empty())
        return refuse(variable, std::string("is for the memory store: set ") +
                                    StoreVariable + "=memory as well");

  std::string topic = valueOf(TraceVariable);
  settings.trace = topic == "files";
  if (!settings.trace && !topic.empty())
    return refuse(TraceVariable, "is not a topic: write files");
  // Last, since a program that has just started is forgiven this alone.
  WARPSTACK_TRY(findDirectories());
  return settings;
}

Result<std::unique_ptr<Backend>> makeBackend(const FileSettings &settings) {
  if (!settings.socket.empty())
    return {std::make_unique<RemoteFiles>(settings.socket, settings.timeout)};
  Result<Root> root =
      settings.root.empty() ? Root() : Root::confinedTo(settings.root);
  WARPSTACK_TRY(root);
  return {std::make_unique<LocalFiles>(std::make_shared<Root>(std::move(*root)),
                                       LocalFiles::Limits())};
}

} // namespace warpstack::files
