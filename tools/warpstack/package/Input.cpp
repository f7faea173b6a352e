// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/Input.h"

#include "llvm/Support/FileSystem.h"

#include <cstring>
#include <unistd.h>

using namespace llvm;

namespace warpstack::package {
namespace {

constexpr size_t Alignment = 8;

Error tooLarge() {
  return createStringError("it is larger than the limit of " +
                           Twine(MaxInputBytes >> 30) + " GiB");
}

/// Reads a pipe or a device, whose size shows only at its end.
Expected<StringRef> readStream(sys::fs::file_t file, Storage &storage) {
  std::string bytes;
  std::vector<char> chunk(1 << 16);
  while (true) {
    Expected<size_t> count = sys::fs::readNativeFile(file, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return storage.copy(bytes);
    if (bytes.size() + *count > MaxInputBytes)
      return tooLarge();
    bytes.append(chunk.data(), *count);
  }
}

} // namespace

Expected<StringRef> Storage::readOrEmpty(const Twine &path) {
  auto readOpenFile = [&](sys::fs::file_t file) -> Expected<StringRef> {
    sys::fs::file_status status;
    if (std::error_code problem = sys::fs::status(file, status))
      return errorCodeToError(problem);
    if (!sys::fs::is_regular_file(status))
      return readStream(file, *this);
    if (status.getSize() > MaxInputBytes)
      return tooLarge();
    files.insert(status.getUniqueID());
    auto buffer = MemoryBuffer::getOpenFile(file, "", status.getSize(),
                                            /*RequiresNullTerminator=*/false);
    if (!buffer)
      return errorCodeToError(buffer.getError());
    return buffers.emplace_back(std::move(*buffer))->getBuffer();
  };

  Expected<sys::fs::file_t> file = path.str() == "-"
                                       ? Expected<int>(dup(STDIN_FILENO))
                                       : sys::fs::openNativeFileForRead(path);
  if (!file)
    return within(path, file.takeError());
  Expected<StringRef> bytes = readOpenFile(*file);
  close(*file);
  if (!bytes)
    return within(path, bytes.takeError());
  return bytes;
}

Expected<StringRef> Storage::read(const Twine &path) {
  Expected<StringRef> bytes = readOrEmpty(path);
  if (bytes && bytes->empty())
    return createStringError(path + ": the file is empty");
  return bytes;
}

bool Storage::hasRead(const Twine &path) const {
  sys::fs::UniqueID id;
  return !sys::fs::getUniqueID(path, id) && files.contains(id);
}

char *Storage::allocate(size_t size) {
  return static_cast<char *>(allocator.Allocate(size, Alignment));
}

StringRef Storage::copy(StringRef bytes) {
  char *place = allocate(bytes.size());
  std::copy(bytes.begin(), bytes.end(), place);
  return {place, bytes.size()};
}

StringRef Storage::aligned(StringRef bytes) {
  return isAddrAligned(Align(Alignment), bytes.data()) ? bytes : copy(bytes);
}

Error within(const Twine &context, Error error) {
  if (!error)
    return error;
  return createStringError(context + ": " + toString(std::move(error)));
}

} // namespace warpstack::package
