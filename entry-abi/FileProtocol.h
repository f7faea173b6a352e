// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The requests that device code makes of the host, and that the host passes on
// to gpu_fs_server. docs/files.md is the specification.
#pragma once

#include "entry-abi/HostLinux.h"

#include <stdint.h>

namespace warpstack::abi {

/// Changes only if an old client could no longer be served. New operations
/// need no change, since a service answers those it lacks with NotImplemented.
constexpr uint32_t FileProtocolVersion = 1;

/// A result is a count, an offset or a handle, or else a negated error. Errors
/// have Linux's numbers; these are the ones that device code makes itself.
enum FileError : int32_t {
  NoEntry = 2,
  InputOutput = 5,
  NoSuchAddress = 6,
  BadDescriptor = 9,
  OutOfMemory = 12,
  BadAddress = 14,
  Busy = 16,
  Exists = 17,
  NotDirectory = 20,
  IsDirectory = 21,
  Invalid = 22,
  TooManyOpen = 24,
  FileTooLarge = 27,
  NoSpace = 28,
  IllegalSeek = 29,
  OutOfRange = 34,
  NameTooLong = 36,
  NotImplemented = 38,
  NotEmpty = 39,
  ValueOverflow = 75,
  IllegalSequence = 84,
  NotSupported = 95,
};

/// The values of Linux, which device code gets from the host's headers.
enum OpenFlag : uint32_t {
  OpenReadOnly = 0,
  OpenWriteOnly = 1,
  OpenReadWrite = 2,
  OpenAccessMask = 3,
  OpenCreate = 0100,
  OpenExclusive = 0200,
  OpenTruncate = 01000,
  OpenAppend = 02000,
  OpenDirectory = HostOpenDirectory,
  OpenUnnamed = 020000000,
};
enum Whence : uint32_t { FromStart, FromCurrent, FromEnd, NextData, NextHole };
enum FileType : uint32_t { DirectoryType = 0040000, RegularType = 0100000 };

/// A path counts its NUL, and a name does not.
constexpr uint32_t MaxPathBytes = 4096;
constexpr uint32_t MaxNameBytes = 255;

/// Handles 0 to 2 are the standard streams of the program's own process.
constexpr int32_t FirstFileHandle = 3;
/// The handles above this are streams that host code opened. It stands for all
/// of those in a Flush.
constexpr int32_t LentHandles = 1 << 30;
/// As the flags of a Read from such a stream: stop at the end of a line, and
/// wait for no byte but the first.
constexpr uint32_t ReadWhatIsReady = 1;
/// As an offset to Read or Write: use the handle's position, and advance it.
constexpr int64_t AtPosition = -1;

enum class FileOperation : uint32_t {
  /// Sends a path. Uses `flags` and `mode`, and gives a handle.
  Open = 1,
  /// Gives a new handle for the file of `handle`, opened with `flags`.
  Reopen = 2,
  Close = 3,
  Read = 4,
  Write = 5,
  /// `flags` is a Whence.
  Seek = 6,
  /// These two receive a FileStatus. The second sends a path.
  Status = 7,
  PathStatus = 8,
  /// `offset` is the new size.
  Truncate = 9,
  Synchronize = 10,
  Unlink = 11,
  MakeDirectory = 12,
  RemoveDirectory = 13,
  /// Sends two paths.
  Rename = 14,
  /// From now on each write goes to the end of the file.
  Append = 15,

  // The program's own process answers the rest.

  /// Gives the error, if any, of the logged writes to `handle`.
  Flush = 64,
  /// The same, and the log starts its next epoch.
  RewindLog = 65,
  /// Sends a TraceRecord, then the call's path if it has one.
  Trace = 66,
  /// Finds the open stream of the host whose address is `offset`, or whose
  /// handle is `handle` if that is set. Gives the handle, and the StreamFlags
  /// in the upper 32 bits.
  Borrow = 67,
  /// Sends the bytes that were read from such a stream and not used. Sets the
  /// StreamFlags in `flags`, and clears those in `mode`.
  GiveBack = 68,
  /// The ftell and the setvbuf of such a stream. `mode` is that of setvbuf.
  Tell = 69,
  SetBuffering = 70,
  /// Sends the TraceRecord of a call that was given a null stream, and traps.
  NullStream = 71,
  /// Gives the nanoseconds of the clock whose number on Linux is `flags`.
  ReadClock = 72,
  /// Sends a variable's name. Gives where its value is kept: see `texts`.
  ReadEnvironment = 73,
  /// Receives the CalendarTime of the second `offset`: the local one if `flags`
  /// is set.
  SplitTime = 74,
  /// Sends a CalendarTime. Receives it as mktime leaves it, then the second.
  JoinTime = 75,
  /// Sends a CalendarTime and a format, for strftime. Gives the length of the
  /// text, and receives that much.
  FormatTime = 76,
  /// See FortranCalls.h. The bytes that come back stay in the port.
  Fortran = 77,
  /// Makes the annex, if there is none. Gives its address, and receives a
  /// FileAnnex.
  MakeAnnex = 78,
};

/// The `struct tm` of glibc.
struct CalendarTime {
  int32_t fields[9];
  int64_t secondsEast;
  /// On the way to or from the host, where the zone's name is kept, or zero.
  uint64_t zone;
};
static_assert(sizeof(CalendarTime) == 56);

/// Each path that is sent ends with a NUL. Unused fields are zero.
struct FileRequest {
  FileOperation operation{};
  int32_t handle = 0;
  uint32_t flags = 0;
  uint32_t mode = 0;
  int64_t offset = 0;
  uint32_t sendBytes = 0;
  uint32_t receiveBytes = 0;
};
static_assert(sizeof(FileRequest) == 32);

/// How many bytes come back with a result.
inline uint32_t receivedBytes(const FileRequest &request, int64_t result) {
  if (result < 0)
    return 0;
  return request.operation == FileOperation::Read ||
                 request.operation == FileOperation::FormatTime
             ? static_cast<uint32_t>(result)
             : request.receiveBytes;
}

struct TraceRecord {
  /// Ended by a NUL.
  char function[16];
  uint32_t block[3];
  uint32_t thread[3];
  /// Or -1.
  int32_t descriptor;
  /// What the call put in errno, or zero.
  int32_t error;
  int64_t result;
};
static_assert(sizeof(TraceRecord) == 56);

constexpr uint32_t FileSocketMagic = 0x53465357; // "WSFS"

/// On gpu_fs_server's socket the client sends this with its newest version.
/// The server answers with the version that both will use and the descriptor
/// of a memory window, or with its own version and no window if there is none
/// in common. After that the client sends FileRequests and the server 64-bit
/// results, and the bytes that go with either are at the start of the window.
struct FileGreeting {
  uint32_t magic = FileSocketMagic;
  uint32_t version = FileProtocolVersion;
  uint32_t windowBytes = 0;
  uint32_t reserved = 0;
};
static_assert(sizeof(FileGreeting) == 16);

} // namespace warpstack::abi
