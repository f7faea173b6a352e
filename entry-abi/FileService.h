// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What LaunchBlock::fileService leads to. The host sets it up once for each
// device, and every kernel on that device shares it.
#pragma once

#include "entry-abi/FileProtocol.h"

namespace warpstack::abi {

/// Buffer is the memory that a program gives to fmemopen.
enum class FileStore : uint16_t { None, Host, Memory, Buffer };

enum StreamFlag : uint16_t {
  StreamReads = 1U << 0,
  StreamWrites = 1U << 1,
  StreamAtEnd = 1U << 2,
  StreamFailed = 1U << 3,
  /// Each call waits for the host to write its bytes.
  StreamWritesThrough = 1U << 4,
  /// No more is read than a call asks for.
  StreamReadsExactly = 1U << 5,
  /// The host has not yet said whether the logged writes succeeded.
  StreamUnconfirmed = 1U << 6,
};

/// A file descriptor, and the stream on it if there is one.
struct Descriptor {
  /// Set by the thread that takes the number. `lock` guards all the rest.
  uint32_t taken;
  uint32_t lock;
  /// How often the descriptor has been closed, which tells stale streams.
  uint32_t generation;
  FileStore store;
  /// Zero unless there is a stream.
  uint16_t streamFlags;
  /// The host's handle, a node of the arena, or a buffer's size. In a spare
  /// descriptor that is free, the number of the next such, or zero.
  int32_t handle;
  uint32_t openFlags;
  /// The host keeps its own.
  int64_t position;
  /// The addresses of the bytes that were read ahead or pushed back.
  uint64_t next, end;
  /// One more than the number of the large buffer that they are in, or zero.
  uint32_t largeBuffer;
  union {
    /// From the host, since the last seek. Each reads more than the one before.
    uint32_t refills;
    /// How much of the buffer has contents.
    uint32_t bufferLength;
  };
  uint64_t buffer;
};
static_assert(sizeof(Descriptor) == 64);

/// A `FILE *` is not an address, so that a bad one is never followed.
constexpr uint64_t StreamMark = uint64_t{0x5746} << 48;
constexpr uint32_t StreamGenerations = 1U << 24;
constexpr uint32_t MaxDescriptors = 1U << 20;
constexpr bool hasStreamMark(uint64_t value) {
  return (value ^ StreamMark) >> 48 == 0;
}
constexpr uint64_t streamValue(uint32_t descriptor, uint32_t generation) {
  return StreamMark | uint64_t{generation} << 24 | descriptor << 4;
}

/// Each descriptor has a buffer and, after it, room for converting numbers.
/// Every buffer starts with room for characters that are pushed back.
constexpr uint32_t PushBackBytes = 64;
constexpr uint32_t StreamBufferBytes = PushBackBytes + 4096;
constexpr uint32_t StreamWorkspaceBytes = StreamBufferBytes + 960;

/// After the `descriptorCount` ordinary descriptors come this many that each
/// stand for one of the host's streams, during a call.
constexpr uint32_t Borrowers = 64;
/// After those come the spare ones, which are too many to have workspaces. Each
/// has a short buffer, and shares the lock and the workspace of a borrower.
constexpr uint32_t SparePushBackBytes = 8;
constexpr uint32_t SpareBufferBytes = 64;
struct SpareDescriptor {
  Descriptor file;
  char buffer[SpareBufferBytes];
};

/// The workspaces of so many ordinary descriptors, and then the borrowers', are
/// not in the annex.
constexpr uint32_t NearDescriptors = 64;

/// What few programs need is in the annex, an allocation of its own. It starts
/// with the spare descriptors. These are the addresses of its other parts.
struct FileAnnex {
  uint64_t workspaces, largeBuffers, arena;
};

/// What a borrower last stood for.
struct Loan {
  /// The address of the host's stream, or zero if its handle was asked for.
  uint64_t stream;
  /// FileMailbox::hostTurns then.
  uint32_t hostTurns;
  /// The StreamFlags that the host has.
  uint32_t streamFlags;
};

/// In host-mapped memory. Each word has one writer, so none needs an atomic.
struct FilePort {
  /// The device raises this by one when the request and its bytes are ready.
  alignas(64) uint32_t asked;
  FileRequest request;
  /// The host copies `asked` here when the result and its bytes are ready.
  alignas(64) uint32_t answered;
  int64_t result;
};
static_assert(sizeof(FilePort) == 128);

/// Buffered writes go to a log in host-mapped memory, which the host can empty
/// at any time, even after a trap. A run lasts until the next one starts.
struct LogRun {
  int32_t handle;
  uint32_t start;
};

/// How much of the log is valid. It is stored as one word.
struct LogExtent {
  uint32_t bytes;
  uint16_t runs;
  uint16_t epoch;

  constexpr uint64_t pack() const {
    return bytes | uint64_t{runs} << 32 | uint64_t{epoch} << 48;
  }
  static constexpr LogExtent unpack(uint64_t word) {
    return {static_cast<uint32_t>(word), static_cast<uint16_t>(word >> 32),
            static_cast<uint16_t>(word >> 48)};
  }
};

/// In host-mapped memory.
struct FileMailbox {
  /// From the device: a packed LogExtent.
  alignas(64) uint64_t logExtent;
  /// From the host: no request will be answered any more.
  alignas(64) uint32_t stopped;
  /// From the host: rises as kernels start and end, since host code may use its
  /// streams between them.
  uint32_t hostTurns;
};

/// Where each lane has a slice of stack, its errno is here in the slice's
/// header.
constexpr uint32_t SliceErrnoOffset = 8;

/// The hardware stack that the library's deepest chain of calls may take, for
/// an image that does not give its frames.
constexpr uint64_t FileLibraryStackBytes = 1536;

enum FileOption : uint32_t { TraceCalls = 1U << 0 };

constexpr uint32_t MaxFilePorts = 32;
constexpr uint32_t MaxLargeBuffers = 32;
constexpr uint32_t ErrorTextBytes = 64;

/// In device memory. Fields are only appended, and the 64-bit ones are device
/// addresses.
struct FileServiceBlock {
  uint32_t size;
  uint32_t version;
  uint32_t options;
  /// Where paths lead.
  FileStore store;
  uint16_t unused;

  uint32_t descriptorCount;
  uint32_t errorTextCount;
  uint32_t largeBufferCount, largeBufferBytes;
  uint32_t portCount, portBytes;
  uint32_t logRunCount, logBytes;

  // Device memory.
  uint64_t descriptors;
  /// A kernel with AsksForFileAnnex may find zeros here, until `spares` is set.
  FileAnnex annex;
  /// The host's strerror for each number from zero.
  uint64_t errorTexts;
  // Host-mapped memory.
  uint64_t mailbox, ports, portData, logRuns, logData;
  /// The host's own stdin, stdout and stderr, which also name the device's.
  uint64_t hostStreams[FirstFileHandle];

  // The rest starts as zero, and only the device changes it.
  uint32_t logLock;
  int32_t logHandle;
  LogExtent logExtent;
  uint32_t portLocks[MaxFilePorts];
  uint32_t portAsked[MaxFilePorts];
  uint32_t largeBufferLocks[MaxLargeBuffers];

  // A block that ends here has no borrowers, spare descriptors or near
  // workspaces.
  uint64_t spares;
  uint32_t spareCount;
  // These too start as zero. Only the first `sparesUsed` have any contents.
  uint32_t spareLock, sparesUsed, sparesOpen;
  uint32_t firstFreeSpare;
  uint32_t reserved;
  Loan loans[Borrowers];

  /// Host-mapped texts that never change. An answer gives a text's offset.
  uint64_t texts;
  uint64_t nearWorkspaces;
};
static_assert(sizeof(FileServiceBlock) == 1624);
constexpr uint32_t ShortestServiceBlockBytes = 552;

} // namespace warpstack::abi
