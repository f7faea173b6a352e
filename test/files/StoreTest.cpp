// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the stores promise beyond glibc's behaviour.
#include "test/files/Support.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <thread>

namespace warpstack::test {
namespace {

constexpr size_t MiB = 1 << 20;

#define EXPECT_ERROR(call, result, error)                                      \
  do {                                                                         \
    errno = 0;                                                                 \
    EXPECT_EQ(call, result);                                                   \
    EXPECT_EQ(errno, error);                                                   \
  } while (false)

class StoreTest : public testing::TestWithParam<Route> {
protected:
  Fixture setup{GetParam()};
};

TEST_P(StoreTest, StaleAndInvalidHandles) {
  Stream *stale = gpu_fopen("a", "w");
  gpu_fclose(stale);
  Stream *fresh = gpu_fopen("b", "w");
  for (Stream *bad : {stale, reinterpret_cast<Stream *>(&stale)}) {
    EXPECT_ERROR(gpu_fputc('x', bad), EOF, EBADF);
    EXPECT_ERROR(gpu_fprintf(bad, "x"), -1, EBADF);
    EXPECT_ERROR(gpu_fclose(bad), EOF, EBADF);
  }
  for (int bad : {-1, 4, 1 << 30})
    EXPECT_ERROR(gpu_write(bad, "x", 1), -1, EBADF);
  EXPECT_EQ(gpu_fclose(fresh), 0);
  EXPECT_EQ(readDeviceFile("b"), "");
}

TEST_P(StoreTest, RunsOutOfDescriptors) {
  gpu_close(gpu_creat("a", 0600));
  for (uint32_t number = 3; number < Fixture::smallStore().openFiles; ++number)
    ASSERT_EQ(gpu_open("a", O_RDONLY), number);
  EXPECT_ERROR(gpu_fopen("a", "r"), nullptr, EMFILE);
  gpu_close(7);
  EXPECT_EQ(gpu_open("a", O_RDONLY), 7);
}

TEST(SpareDescriptors, KeepTheirOwnReadAheadAndAreReused) {
  FileSettings settings = Fixture::smallStore();
  settings.openFiles = 4;
  settings.spareFiles = 3 * abi::Borrowers;
  Fixture setup(Route::Memory, settings);
  for (int round = 0; round < 2; ++round) {
    std::vector<Stream *> streams;
    while (Stream *stream = gpu_tmpfile())
      streams.push_back(stream);
    EXPECT_EQ(errno, EMFILE);
    ASSERT_EQ(streams.size(), settings.spareFiles + 1);
    for (int step = 0; step < 40; ++step)
      for (int id = 0; Stream * stream : streams)
        gpu_fprintf(stream, "%g ", ++id + step / 4.0);
    std::ranges::for_each(streams, gpu_rewind);
    for (int step = 0; step < 40; ++step)
      for (int id = 0; Stream * stream : streams) {
        double number = 0;
        ASSERT_EQ(gpu_ungetc('0', stream), '0');
        ASSERT_EQ(gpu_fscanf(stream, "%lf ", &number), 1);
        ASSERT_EQ(number, ++id + step / 4.0);
      }
    std::ranges::for_each(streams, gpu_fclose);
    EXPECT_ERROR(gpu_fgetc(streams.back()), EOF, EBADF);
  }
}

TEST_P(StoreTest, LimitsNamesAndPaths) {
  std::string name(abi::MaxNameBytes, 'n');
  EXPECT_GE(gpu_creat(name.c_str(), 0600), 0);
  EXPECT_ERROR(gpu_creat((name + 'n').c_str(), 0600), -1, ENAMETOOLONG);

  std::string longest =
      '.' + std::string(abi::MaxPathBytes - 2 - name.size(), '/') + name;
  EXPECT_EQ(gpu_rename(longest.c_str(), longest.c_str()), 0);
  std::string tooLong = "./" + longest.substr(1);
  EXPECT_ERROR(gpu_fopen(tooLong.c_str(), "r"), nullptr, ENAMETOOLONG);
  EXPECT_ERROR(gpu_rename(name.c_str(), tooLong.c_str()), -1, ENAMETOOLONG);
  EXPECT_EQ(gpu_unlink(longest.c_str()), 0);
}

TEST_P(StoreTest, PushesBackOtherCharacters) {
  Stream *stream = gpu_fopen("a", "w+");
  gpu_fputs("abcdef", stream);
  gpu_fseek(stream, 4, SEEK_SET);
  EXPECT_EQ(gpu_ungetc('Y', stream), 'Y');
  EXPECT_EQ(gpu_ungetc('X', stream), 'X');
  EXPECT_EQ(gpu_ftell(stream), 2);
  char line[8];
  EXPECT_STREQ(gpu_fgets(line, sizeof line, stream), "XYef");
  EXPECT_EQ(readDeviceFile("a"), "abcdef");
}

TEST_P(StoreTest, CallsAreAtomicWithMoreThreadsThanPorts) {
  constexpr int Threads = 4 * files::SharedMemory::PortCount;
  constexpr int Lines = 20;
  constexpr int Width = 6000;
  Stream *log = gpu_fopen("log", "w");
  std::vector<std::jthread> threads(Threads);
  for (int id = 0; id < Threads; ++id)
    threads[id] = std::jthread([=] {
      std::string name = std::to_string(id);
      std::string line(Width, static_cast<char>('a' + id));
      Stream *own = gpu_fopen(name.c_str(), "w");
      for (int i = 0; i < Lines; ++i) {
        gpu_fprintf(log, "%s\n", line.c_str());
        gpu_fputc('.', own);
        gpu_fflush(own);
      }
      EXPECT_EQ(readDeviceFile(name.c_str()), std::string(Lines, '.'));
    });
  threads.clear();

  std::istringstream text(readDeviceFile("log"));
  int count = 0;
  for (std::string line; std::getline(text, line); ++count)
    ASSERT_EQ(line, std::string(Width, line[0]));
  EXPECT_EQ(count, Threads * Lines);
}

// With more threads than ports, some find no second port.
TEST_P(StoreTest, LongReadsKeepTheirOrderAndStopAtTheEnd) {
  std::string data = Random(7).text("abcdefgh", MiB + 77);
  Stream *stream = gpu_fopen("long", "w");
  ASSERT_EQ(gpu_fwrite(data.data(), 1, data.size(), stream), data.size());
  gpu_fclose(stream);
  std::vector<std::jthread> threads(2 * size_t{files::SharedMemory::PortCount});
  for (size_t id = 0; id < threads.size(); ++id)
    threads[id] = std::jthread([&, id] {
      int file = gpu_open("long", O_RDONLY);
      std::string got(2 * MiB, 0);
      EXPECT_EQ(gpu_pread(file, got.data(), got.size(), static_cast<off_t>(id)),
                static_cast<ssize_t>(data.size() - id));
      EXPECT_TRUE(got.starts_with(data.substr(id)));
      size_t count = MiB / 2 + id;
      EXPECT_EQ(gpu_read(file, got.data(), count), static_cast<ssize_t>(count));
      EXPECT_TRUE(got.starts_with(data.substr(0, count)));
      EXPECT_EQ(gpu_lseek(file, 0, SEEK_CUR), static_cast<off_t>(count));
      gpu_close(file);
    });
}

TEST_P(StoreTest, FewRoundTrips) {
  uint64_t most = GetParam() == Route::Memory ? 0 : 20;
  files::Service &service = setup.device->service();
  std::string data = Random(6).text("abcdefgh", MiB);
  for (size_t piece : {1, 64, 4096, 65536, 131072, 1 << 20}) {
    SCOPED_TRACE(piece);
    Stream *stream = gpu_fopen("a", "w");
    for (size_t done = 0; done < MiB; done += piece)
      gpu_fwrite(&data[done], 1, piece, stream);
    gpu_fclose(stream);
    EXPECT_LE(service.takeRoundTrips(), most);

    std::string back(MiB, ' ');
    stream = gpu_fopen("a", "r");
    for (size_t done = 0; done < MiB; done += piece)
      gpu_fread(&back[done], 1, piece, stream);
    gpu_fclose(stream);
    EXPECT_LE(service.takeRoundTrips(), most);
    EXPECT_TRUE(back == data);
  }
}

INSTANTIATE_TEST_SUITE_P(Stores, StoreTest,
                         testing::Values(Route::Memory, Route::Host,
                                         Route::Server),
                         testing::PrintToStringParamName());

TEST(MemoryStore, KeepsWhatFitsAndReusesSpace) {
  FileSettings settings = Fixture::smallStore();
  settings.memoryBytes = 64 << 10;
  Fixture setup(Route::Memory, settings);
  std::string data = Random(7).text("abcdefgh", MiB);
  for (int round = 0; round < 3; ++round) {
    Stream *stream = gpu_fopen("a", "w");
    // Two blocks hold the numbers of the others.
    EXPECT_ERROR(gpu_fwrite(data.data(), 1, MiB, stream), 56U << 10, ENOSPC);
    EXPECT_TRUE(gpu_ferror(stream));
    gpu_fclose(stream);
    EXPECT_EQ(readDeviceFile("a"), data.substr(0, 56 << 10));
    EXPECT_EQ(gpu_remove("a"), 0);
  }
}

TEST(MemoryStore, NestsUntilItsNamesRunOut) {
  FileSettings settings = Fixture::smallStore();
  settings.memoryBytes = 64 << 10;
  Fixture setup(Route::Memory, settings);
  std::string path = "d";
  for (int depth = 1; depth < 1024; ++depth, path += "/d")
    ASSERT_EQ(gpu_mkdir(path.c_str(), 0700), 0);
  EXPECT_ERROR(gpu_mkdir(path.c_str(), 0700), -1, ENOSPC);
}

TEST(MemoryStore, HolesAreZerosAndTakeNoSpace) {
  Fixture setup(Route::Memory);
  int file = gpu_open("/tmp/a", O_RDWR | O_CREAT, 0600);
  EXPECT_EQ(gpu_pwrite(file, "x", 1, 1000 * MiB), 1);
  char pair[2] = {'?', '?'};
  EXPECT_EQ(gpu_pread(file, pair, 2, 1000 * MiB - 1), 2);
  EXPECT_EQ(std::string(pair, 2), std::string("\0x", 2));
  EXPECT_ERROR(gpu_pwrite(file, "x", 1, 4096 * MiB), -1, EFBIG);
}

TEST(HostStore, TemporaryFilesAreInMemory) {
  Fixture setup(Route::Host);
  Stream *stream = gpu_tmpfile();
  gpu_fputc('x', stream);
  gpu_rewind(stream);
  EXPECT_EQ(gpu_fgetc(stream), 'x');
  EXPECT_EQ(setup.device->service().takeRoundTrips(), 0U);
}

TEST(HostStore, WritesWhatIsLoggedWhenTheKernelEnds) {
  Fixture setup(Route::Host);
  Stream *streams[] = {gpu_fopen("a", "w"), gpu_fopen("b", "w")};
  // More runs than the log holds.
  for (int i = 0; i < 20000; ++i)
    gpu_fputc('a' + i % 2, streams[i % 2]);
  setup.device->service().kernelEnded();
  EXPECT_EQ(readHostFile("a"), std::string(10000, 'a'));
  EXPECT_EQ(readHostFile("b"), std::string(10000, 'b'));
}

TEST(HostStore, ReportsLoggedWritesThatFail) {
  Fixture setup(Route::Host);
  Stream *full = gpu_fopen("/dev/full", "w");
  EXPECT_EQ(gpu_fputs("x", full), 1);
  EXPECT_ERROR(gpu_fflush(full), EOF, ENOSPC);
  EXPECT_TRUE(gpu_ferror(full));
  size_t calls = 0;
  while (calls < MiB && gpu_fputs("0123456789", full) != EOF)
    ++calls;
  EXPECT_LT(calls, MiB);
  gpu_fputs("x", full);
  EXPECT_ERROR(gpu_fclose(full), EOF, ENOSPC);

  gpu_fputs("x", gpu_fopen("/dev/full", "w"));
  testing::internal::CaptureStderr();
  setup.device.reset();
  EXPECT_NE(testing::internal::GetCapturedStderr().find("No space left"),
            std::string::npos);
}

TEST(HostStore, BrokenPipeIsAnErrorIfTheProgramBlocksItsSignal) {
  std::jthread([] {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    Fixture setup(Route::Host);
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    std::string path = "/proc/self/fd/" + std::to_string(ends[1]);
    int file = gpu_open(path.c_str(), O_WRONLY);
    for (int end : ends)
      close(end);
    EXPECT_ERROR(gpu_write(file, "x", 1), -1, EPIPE);
  }).join();
}

TEST(HostStore, StoppedServiceGivesAnError) {
  Fixture setup(Route::Host);
  Stream *stream = gpu_fopen("a", "w");
  setup.device->service().stop();
  EXPECT_ERROR(gpu_fopen("b", "w"), nullptr, EIO);
  EXPECT_ERROR(gpu_fclose(stream), EOF, EIO);
}

TEST(HostStore, NoServiceGivesAnError) {
  EXPECT_ERROR(gpu_fopen("a", "w"), nullptr, ENOSYS);
}

} // namespace
} // namespace warpstack::test
