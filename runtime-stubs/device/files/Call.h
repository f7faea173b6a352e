// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What every function of the API does around its work: take the lane's turn,
// find and lock the descriptor, and trace.
#pragma once

#include "runtime-stubs/device/files/Descriptors.h"
#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device {

/// What a `FILE *` points to, in name only.
struct Stream;

inline Stream *streamOn(const Descriptor &file) {
  return at<Stream>(abi::streamValue(numberOf(file), file.generation));
}

/// These lock the descriptor, or set errno and give null. That of a buffer
/// serves its stream alone.
Descriptor *lockDescriptor(int number, bool isForStream = false);
Descriptor *lockStream(Stream *stream);

/// The host's library would crash, and going on would lose data unseen.
[[noreturn]] void stopAtNullStream(const char *function);

/// Clears errno so that endCall can tell whether the call set it, and gives
/// what it held.
int beginCall();
/// Sets errno if there is not.
bool hasFileService();
/// Unlocks `file` unless it is null.
void endCall(const char *function, const char *path, Descriptor *file,
             int64_t result, int earlierErrno);

/// `body` gets what `find` gave. The call gives `failure` if it cannot start.
template <typename Result, typename Find, typename Body>
[[gnu::always_inline]] inline Result call(const char *function,
                                          const char *path, Result failure,
                                          Find find, Body body) {
  Result result = failure;
  takeTurns([&] {
    int earlierErrno = beginCall();
    Descriptor *file = nullptr;
    if (hasFileService() && find(file))
      result = static_cast<Result>(body(file));
    // The result is a number or a pointer.
    endCall(function, path, file, (int64_t)result, earlierErrno);
  });
  return result;
}

template <typename Result, typename Body>
[[gnu::always_inline]] inline Result
onStream(const char *function, Stream *stream, Result failure, Body body) {
  if (!stream)
    stopAtNullStream(function);
  return call(
      function, nullptr, failure,
      [&](Descriptor *&file) { return file = lockStream(stream); },
      [&](Descriptor *file) { return body(*file); });
}

/// Here `body` gives a result of the protocol.
template <typename Body>
[[gnu::always_inline]] inline int64_t onDescriptor(const char *function,
                                                   int number, Body body) {
  return call(
      function, nullptr, int64_t{-1},
      [&](Descriptor *&file) { return file = lockDescriptor(number); },
      [&](Descriptor *file) { return toLibraryResult(body(*file)); });
}

template <typename Result, typename Body>
[[gnu::always_inline]] inline Result
onPath(const char *function, const char *path, Result failure, Body body) {
  return call(
      function, path, failure, [](Descriptor *&) { return true; },
      [&](Descriptor *) { return body(); });
}

} // namespace warpstack::device
