// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Random sequences of calls, made on glibc and on each store.
//
// When buffered bytes reach a file is unspecified, so the sequences keep to
// POSIX's rules for it: a stream is flushed before any other handle is used.
#include "test/files/Support.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/stat.h>

namespace warpstack::test {
namespace {

/// Calls glibc's function and ours, and compares the results and errno.
#define BOTH(name, theirs, ours)                                               \
  compare(#name, [&] { return ::name theirs; }, [&] { return gpu_##name ours; })

class Sequence {
public:
  Sequence(uint64_t seed, std::string reference)
      : random(seed), reference(std::move(reference)) {}

  void run(int steps) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      if (random.below(12) == 0)
        use(&slots[random.below(std::size(slots))]);
      if (random.below(8) == 0)
        changeNames();
      else if (slot->file)
        useStream();
      else if (slot->theirs >= 0)
        useDescriptor();
      else
        open();
    }
    for (Slot &each : slots) {
      use(&each);
      close();
    }
    for (const auto &entry :
         std::filesystem::recursive_directory_iterator(reference))
      if (entry.is_regular_file()) {
        EXPECT_TRUE(readHostFile(entry.path()) ==
                    readDeviceFile(entry.path().c_str() + reference.size() + 1))
            << entry.path() << history;
      }
  }

private:
  struct Slot {
    FILE *file = nullptr;
    Stream *stream = nullptr;
    int theirs = -1, ours = -1;
    enum { Idle, Reading, Writing } last = Idle;
    /// Seeking in a directory means what the file system likes.
    bool isDirectory = false;
  };

  /// A pointer counts only as null or not.
  template <typename T>
  static int64_t number(T result) {
    if constexpr (std::is_pointer_v<T>)
      return result != nullptr;
    else
      return static_cast<int64_t>(result);
  }

  template <typename Theirs, typename Ours>
  int64_t compare(const char *name, Theirs theirs, Ours ours) {
    errno = 0;
    int64_t expected = number(theirs());
    int expectedError = std::exchange(errno, 0);
    int64_t actual = number(ours());
    int actualError = errno;
    history += "\n" + std::to_string(slot - slots) + " " + name + " = " +
               std::to_string(expected);
    EXPECT_EQ(actual, expected) << history;
    // glibc leaves something in errno after some calls that succeed.
    if (actualError || expected < 0 ||
        (expected == 0 && strcmp(name, "remove") != 0)) {
      EXPECT_EQ(actualError, expectedError) << history;
    }
    return expected;
  }

  std::string path() {
    std::string name = random.pick(
        {"a", "a", "a", "two words", "größe ☃", "d", "d", "d/a", "d/e", "d/e/f",
         "./a", "d/../a", "d//a", "d/.", "d/e/..", "a/", "d/", "a/b", "no/a"});
    if (random.below(50) == 0)
      name =
          random.pick({"", "d/"}) + std::string(random.pick({255, 256}), 'n');
    history += " [" + name + "]";
    return name;
  }
  std::string theirs(const std::string &name) { return reference + "/" + name; }

  size_t size() {
    return random.below(random.pick({4, 40, 40, 40, 9000, 9000, 400000}));
  }
  std::string bytes() { return random.text("0123456789 .\n\xc3", size()); }
  int64_t offset() { return static_cast<int64_t>(size()) - random.below(30); }

  /// Also gives back glibc's read-ahead, which fflush may not.
  void settle() {
    if (slot->file && slot->last != Slot::Idle && !slot->isDirectory) {
      BOTH(fseek, (slot->file, 0, SEEK_CUR), (slot->stream, 0, SEEK_CUR));
      BOTH(fflush, (slot->file), (slot->stream));
    }
    slot->last = Slot::Idle;
  }
  void use(Slot *next) {
    settle();
    slot = next;
  }
  void turnTo(decltype(Slot::last) direction) {
    if (slot->last != direction)
      settle();
    slot->last = direction;
  }

  const char *mode() {
    const char *text = random.pick({"r", "rb", "r+", "w", "w+", "wb+", "w+",
                                    "a", "a+", "wx", "w+x", "re", "z"});
    history += std::string(" ") + text;
    return text;
  }

  void noteKind(int descriptor) {
    struct stat status = {};
    slot->isDirectory = !fstat(descriptor, &status) && S_ISDIR(status.st_mode);
  }

  void open() {
    std::string name = path();
    *slot = {};
    if (random.below(10) == 0) {
      slot->file = tmpfile();
      slot->stream = gpu_tmpfile();
    } else if (random.below(3)) {
      const char *how = mode();
      compare(
          "fopen",
          [&] { return slot->file = fopen(theirs(name).c_str(), how); },
          [&] { return slot->stream = gpu_fopen(name.c_str(), how); });
    } else {
      int flags =
          random.pick({O_RDONLY, O_WRONLY, O_RDWR, O_RDWR}) |
          random.pick({0, O_CREAT, O_CREAT, O_CREAT | O_EXCL, O_DIRECTORY}) |
          random.pick({0, 0, O_TRUNC, O_APPEND});
      history += " " + std::to_string(flags);
      compare(
          "open",
          [&] {
            return (slot->theirs = ::open(theirs(name).c_str(), flags, 0640)) >
                   0;
          },
          [&] {
            return (slot->ours = gpu_open(name.c_str(), flags, 0640)) > 0;
          });
    }
    noteKind(slot->file ? fileno(slot->file) : slot->theirs);
  }

  void close() {
    if (slot->file)
      BOTH(fclose, (slot->file), (slot->stream));
    else
      BOTH(close, (slot->theirs), (slot->ours));
    *slot = {};
  }

  void reopen() {
    settle();
    std::string name = path();
    const char *how = mode();
    bool same = random.below(4) == 0;
    if (BOTH(freopen, (same ? nullptr : theirs(name).c_str(), how, slot->file),
             (same ? nullptr : name.c_str(), how, slot->stream)))
      noteKind(fileno(slot->file));
    else
      *slot = {};
  }

  void changeNames() {
    std::string name = path();
    std::string their = theirs(name);
    switch (random.below(7)) {
    case 0:
      BOTH(remove, (their.c_str()), (name.c_str()));
      break;
    case 1:
      BOTH(unlink, (their.c_str()), (name.c_str()));
      break;
    case 2:
      BOTH(rmdir, (their.c_str()), (name.c_str()));
      break;
    case 3:
      if (name.find('a') == std::string::npos)
        BOTH(mkdir, (their.c_str(), 0755), (name.c_str(), 0755));
      break;
    case 4:
      settle();
      if (BOTH(stat, (their.c_str(), &theirStatus),
               (name.c_str(), &ourStatus)) == 0)
        compareStatus();
      break;
    default:
      std::string other = path();
      BOTH(rename, (their.c_str(), theirs(other).c_str()),
           (name.c_str(), other.c_str()));
    }
  }

  void compareStatus() {
    EXPECT_EQ(ourStatus.mode, theirStatus.st_mode) << history;
    if (S_ISREG(theirStatus.st_mode)) {
      EXPECT_EQ(ourStatus.size, theirStatus.st_size) << history;
      EXPECT_EQ(ourStatus.links, theirStatus.st_nlink) << history;
    }
  }

  void readStream(FILE *file, Stream *stream) {
    turnTo(Slot::Reading);
    // In bulk, glibc reads a write-only stream if its descriptor allows it.
    size_t count = __freadable(file) ? size() : random.below(100);
    std::string expected(count + 64, '?');
    std::string actual = expected;
    char *their = expected.data();
    char *our = actual.data();
    switch (random.below(4)) {
    case 0: {
      size_t item = random.pick({1, 1, 7});
      BOTH(fread, (their, item, count / item, file),
           (our, item, count / item, stream));
      break;
    }
    case 1:
      BOTH(fgets, (their, count, file), (our, count, stream));
      break;
    case 2:
      BOTH(fscanf, (file, "%3d %5s%6lf", their, their + 8, their + 16),
           (stream, "%3d %5s%6lf", our, our + 8, our + 16));
      break;
    default:
      // glibc 2.36 loses its place in a file if another character goes back.
      if (int c = BOTH(fgetc, (file), (stream)); random.below(2))
        BOTH(ungetc, (c, file), (c, stream));
    }
    EXPECT_TRUE(actual == expected) << history;
  }

  void writeStream(FILE *file, Stream *stream) {
    turnTo(Slot::Writing);
    std::string text = bytes();
    const char *data = text.c_str();
    double real = random.real();
    switch (random.below(4)) {
    case 0:
      BOTH(fwrite, (data, 1, text.size(), file),
           (data, 1, text.size(), stream));
      break;
    case 1:
      BOTH(fputs, (data, file), (data, stream));
      break;
    case 2:
      BOTH(fputc, (*data, file), (*data, stream));
      break;
    default:
      BOTH(fprintf, (file, "%zu %s %g\n", text.size(), data, real),
           (stream, "%zu %s %g\n", text.size(), data, real));
    }
  }

  void useStream() {
    FILE *file = slot->file;
    Stream *stream = slot->stream;
    int choice = random.below(30);
    if (choice == 0)
      return close();
    if (choice == 1)
      return reopen();
    if (choice < 12) {
      readStream(file, stream);
    } else if (choice < 20) {
      writeStream(file, stream);
    } else if (choice == 20) {
      clearerr(file);
      gpu_clearerr(stream);
    } else if (slot->isDirectory) {
      return close();
    } else if (choice < 25) {
      int64_t to = offset() * random.pick({1, -1});
      int whence = random.pick({SEEK_SET, SEEK_SET, SEEK_CUR, SEEK_END, 9});
      history += " " + std::to_string(to) + "," + std::to_string(whence);
      BOTH(fseek, (file, to, whence), (stream, to, whence));
      // A seek reads ahead in glibc.
      slot->last = Slot::Reading;
      if (to >= 0 || whence == 9)
        settle();
    } else if (choice < 27) {
      rewind(file);
      gpu_rewind(stream);
      BOTH(fflush, (file), (stream));
      slot->last = Slot::Idle;
    } else {
      BOTH(ftell, (file), (stream));
    }
    BOTH(feof, (file), (stream));
    BOTH(ferror, (file), (stream));
  }

  void useDescriptor() {
    int their = slot->theirs;
    int our = slot->ours;
    std::string expected = bytes();
    std::string actual = expected;
    size_t count = expected.size();
    int64_t at = offset();
    int whence = random.pick({SEEK_SET, SEEK_CUR, SEEK_END, 9});
    switch (random.below(slot->isDirectory ? 5 : 9)) {
    case 0:
      return close();
    case 1:
      BOTH(read, (their, expected.data(), count), (our, actual.data(), count));
      break;
    case 2:
      BOTH(write, (their, expected.data(), count), (our, actual.data(), count));
      break;
    case 3:
      BOTH(ftruncate, (their, at), (our, at));
      break;
    case 4:
      BOTH(fstat, (their, &theirStatus), (our, &ourStatus));
      return compareStatus();
    case 5:
      BOTH(pread, (their, expected.data(), count, at),
           (our, actual.data(), count, at));
      break;
    case 6:
      BOTH(pwrite, (their, expected.data(), count, at),
           (our, actual.data(), count, at));
      break;
    case 7:
      BOTH(lseek, (their, at, whence), (our, at, whence));
      break;
    default:
      const char *how = random.pick({"r", "w", "r+", "a", "a+"});
      // Otherwise glibc's ftell does not know that writes go to the end.
      if (fcntl(their, F_GETFL) & O_APPEND)
        how = random.pick({"r", "a", "a+"});
      history += std::string(" ") + how;
      compare(
          "fdopen", [&] { return slot->file = fdopen(their, how); },
          [&] { return slot->stream = gpu_fdopen(our, how); });
    }
    EXPECT_TRUE(actual == expected) << history;
  }

  Random random;
  const std::string reference;
  std::string history;
  Slot slots[3];
  Slot *slot = slots;
  struct stat theirStatus = {};
  abi::FileStatus ourStatus = {};
};

class DifferentialTest : public testing::TestWithParam<Route> {};

TEST_P(DifferentialTest, MatchesGlibc) {
  umask(022);
  for (int seed = 0; seed < repetitions(25) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Fixture setup(GetParam());
    Sequence(seed, setup.sandbox.directory("reference")).run(800);
  }
}

INSTANTIATE_TEST_SUITE_P(Stores, DifferentialTest,
                         testing::Values(Route::Memory, Route::Host,
                                         Route::Confined, Route::Server),
                         testing::PrintToStringParamName());

} // namespace
} // namespace warpstack::test
