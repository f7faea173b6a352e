// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Fortran's I/O statements. The plugin sends them here on their way to GCC 12's
// prebuilt libgfortran, which has four faults on amdgcn:
//
// - A statement that ends the program leaves other threads waiting for its unit
//   for ever. So they wait here instead, where they can give up.
// - It keeps written bytes until the program ends. So each WRITE is flushed.
// - It cannot truncate, as a WRITE after a REWIND must. So its streams get a
//   table of operations that can.
// - It recurses with no check for each level of parentheses in a format, and of
//   derived types in a namelist. So the room for that is checked first.
#include "runtime-stubs/device/gcc/amdgcn/Console.h"

#pragma omp declare target
#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device {

// The first members of libgfortran's own records.

struct FortranStream;

struct FortranOperations {
  void *read, *write, *seek, *tell, *size;
  int (*truncate)(FortranStream *, int64_t size);
  int (*flush)(FortranStream *);
  void *close, *markEndOfRecord;
};

struct FortranStream {
  const FortranOperations *operations;
  int64_t bufferOffset, physicalOffset, logicalOffset, fileBytes;
  char *buffer;
  int64_t bufferBytes;
  /// Zero for an internal file.
  int descriptor;
};

struct FortranUnit {
  int number;
  FortranStream *stream;
  FortranUnit *lower, *higher;
};

struct FortranStatement {
  uint32_t flags;
  int unit;
};

struct FortranType {
  uint64_t elementBytes;
  int32_t version;
  int8_t rank, kind;
  int16_t attribute;
};

/// A READ or a WRITE.
struct FortranTransfer : FortranStatement {
  static constexpr uint32_t HasFormat = 1U << 12;

  uint64_t otherSpecifiers[9];
  const char *format;
  uint64_t formatBytes;
};

extern "C" {
extern FortranUnit *_gfortrani_unit_root;
/// Follows the statement's IOSTAT=, IOMSG= and ERR=, or else ends the program.
void _gfortran_generate_error(FortranStatement *, int family,
                              const char *message) noexcept;
int __warpstack_newlib_ftruncate(int descriptor, int64_t size) noexcept;
}

namespace {

/// The family of errors that errno describes.
constexpr int SystemError = 5000;

uint32_t statementLock;
/// A statement may call a function that has another.
const abi::GcnWave *holder;
uint32_t depth;
/// For streams without a buffer, and with one.
FortranOperations completed[2];

[[gnu::noinline]] void beginStatement() {
  if (shared(holder) != __warpstack_wave()) {
    for (Backoff backoff; !tryLock(statementLock); backoff.wait())
      __warpstack_end_after_exit();
    holder = __warpstack_wave();
  }
  ++depth;
}

[[gnu::noinline]] void endStatement() {
  if (--depth != 0)
    return;
  holder = nullptr;
  unlock(statementLock);
}

/// A statement is several calls, so it cannot move to another segment.
[[gnu::noinline]] void checkRoomForLevels(int64_t levels) {
  constexpr int64_t BytesALevel = 4096, LevelsInRedZone = 8;
  int64_t missing = levels * BytesALevel - roomAbove(stackPointer());
  if (levels > LevelsInRedZone && missing > 0)
    __warpstack_report_overflow(missing, "checkRoomForLevels");
}

[[gnu::noinline]] void checkRoomForFormat(const FortranStatement *statement) {
  const auto &transfer = static_cast<const FortranTransfer &>(*statement);
  if (!(transfer.flags & transfer.HasFormat))
    return;
  int64_t level = 0, deepest = 0;
  char quote = 0;
  for (uint64_t index = 0; index < transfer.formatBytes; ++index) {
    char letter = transfer.format[index];
    if (quote)
      quote = letter == quote ? 0 : quote;
    else if (letter == '\'' || letter == '"')
      quote = letter;
    else
      level += (letter == '(') - (letter == ')');
    deepest = level > deepest ? level : deepest;
  }
  checkRoomForLevels(deepest);
}

int truncate(FortranStream *stream, int64_t size) {
  if (stream->operations->flush(stream) != 0 ||
      __warpstack_newlib_ftruncate(stream->descriptor, size) != 0)
    return -1;
  stream->fileBytes = size;
  return 0;
}

/// Gives the stream of the statement's unit, if that is an open file.
[[gnu::noinline]] FortranStream *completeFile(FortranStatement *statement) {
  // libgfortran's own search would wait for a statement in progress.
  FortranUnit *unit = _gfortrani_unit_root;
  while (unit && unit->number != statement->unit)
    unit = statement->unit < unit->number ? unit->lower : unit->higher;
  FortranStream *stream = unit ? unit->stream : nullptr;
  if (!stream || stream->descriptor < abi::FirstFileHandle)
    return nullptr;
  FortranOperations &operations = completed[stream->buffer != nullptr];
  if (!operations.truncate) {
    operations = *stream->operations;
    operations.truncate = truncate;
  }
  stream->operations = &operations;
  return stream;
}

} // namespace

#define WARPSTACK_STATEMENT(name)                                              \
  void _gfortran_st_##name(FortranStatement *) noexcept;                       \
  void __warpstack_gfortran_st_##name(FortranStatement *statement)

#define WARPSTACK_WHOLE_STATEMENT(name)                                        \
  WARPSTACK_STATEMENT(name) {                                                  \
    beginStatement();                                                          \
    completeFile(statement);                                                   \
    _gfortran_st_##name(statement);                                            \
    endStatement();                                                            \
  }

extern "C" {

WARPSTACK_WHOLE_STATEMENT(backspace)
WARPSTACK_WHOLE_STATEMENT(close)
WARPSTACK_WHOLE_STATEMENT(endfile)
WARPSTACK_WHOLE_STATEMENT(flush)
WARPSTACK_WHOLE_STATEMENT(inquire)
WARPSTACK_WHOLE_STATEMENT(open)
WARPSTACK_WHOLE_STATEMENT(rewind)

void _gfortran_st_set_nml_var(FortranStatement *, void *, const char *, int32_t,
                              uint64_t, FortranType) noexcept;

// Comes before a READ or WRITE, for each member of a namelist, as in `a%b%c`.
void __warpstack_gfortran_st_set_nml_var(FortranStatement *statement,
                                         void *address, const char *name,
                                         int32_t kind, uint64_t length,
                                         FortranType type) {
  int64_t levels = 1;
  for (const char *letter = name; *letter; ++letter)
    levels += *letter == '%' || *letter == '+';
  checkRoomForLevels(levels);
  _gfortran_st_set_nml_var(statement, address, name, kind, length, type);
}

WARPSTACK_STATEMENT(read) {
  checkRoomForFormat(statement);
  beginStatement();
  _gfortran_st_read(statement);
}

WARPSTACK_STATEMENT(read_done) {
  _gfortran_st_read_done(statement);
  endStatement();
}

WARPSTACK_STATEMENT(write) {
  checkRoomForFormat(statement);
  beginStatement();
  _gfortran_st_write(statement);
}

// Only now is a unit that the WRITE itself opens there.
WARPSTACK_STATEMENT(write_done) {
  FortranStream *file = completeFile(statement);
  _gfortran_st_write_done(statement);
  if (file && file->operations->flush(file) != 0)
    _gfortran_generate_error(statement, SystemError, nullptr);
  endStatement();
}

} // extern "C"
} // namespace warpstack::device
#pragma omp end declare target
