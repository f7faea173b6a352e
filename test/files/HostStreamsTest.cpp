// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Streams that host code opened, in device code's hands.
#include "test/files/Support.h"

#include <thread>

namespace warpstack::test {
namespace {

class HostStreams : public testing::Test {
protected:
  static Stream *lend(FILE *stream) {
    return reinterpret_cast<Stream *>(stream);
  }

  /// One kernel ends, and the next starts once host code has run.
  void nextKernel() {
    setup.device->service().kernelEnded();
    ASSERT_TRUE(setup.device->service().kernelStarts());
  }

  Fixture setup{Route::Memory};
};

TEST_F(HostStreams, ShareTheirPositionAndIndicators) {
  writeHostFile("a", "12 34 56\nnext");
  FILE *file = fopen("a", "r");
  int number = 0;
  EXPECT_EQ(gpu_fscanf(lend(file), "%d", &number), 1);
  EXPECT_EQ(gpu_ftell(lend(file)), 2);
  EXPECT_EQ(gpu_ungetc('9', lend(file)), '9');
  EXPECT_EQ(fscanf(file, "%d", &number), 1);
  EXPECT_EQ(number, 9);
  char text[16] = "";
  EXPECT_STREQ(gpu_fgets(text, 4, lend(file)), " 34");
  EXPECT_EQ(gpu_fread(text, 1, sizeof text, lend(file)), 8U);
  EXPECT_TRUE(feof(file));
  gpu_clearerr(lend(file));
  EXPECT_FALSE(feof(file));
  EXPECT_EQ(gpu_fputc('x', lend(file)), EOF);
  EXPECT_TRUE(ferror(file));

  rewind(file);
  nextKernel();
  EXPECT_FALSE(gpu_ferror(lend(file)));
  EXPECT_EQ(gpu_fgetc(lend(file)), '1');
  abi::FileStatus status = {};
  EXPECT_EQ(gpu_fstat(gpu_fileno(lend(file)), &status), 0);
  EXPECT_EQ(status.size, 13);
  EXPECT_EQ(gpu_fclose(lend(file)), 0);
}

TEST_F(HostStreams, OutnumberTheBorrowers) {
  constexpr size_t Count = size_t{3} * abi::Borrowers;
  std::vector<FILE *> files(Count);
  for (size_t i = 0; i < Count; ++i)
    files[i] = fopen(std::to_string(i).c_str(), "w");
  std::vector<std::jthread> threads(3);
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (size_t i = 0; i < Count; ++i)
        gpu_fprintf(lend(files[i]), "%c", static_cast<int>('a' + i % 26));
    });
  threads.clear();
  EXPECT_EQ(gpu_fflush(nullptr), 0);
  for (size_t i = 0; i < Count; ++i) {
    EXPECT_EQ(readHostFile(std::to_string(i)),
              std::string(3, static_cast<char>('a' + i % 26)));
    fclose(files[i]);
  }
}

TEST_F(HostStreams, TakeOneRoundTripForManyWrites) {
  FILE *file = tmpfile();
  for (int i = 0; i < 1000; ++i)
    gpu_fputc('x', lend(file));
  nextKernel();
  EXPECT_EQ(setup.device->service().takeRoundTrips(), 1U);
  EXPECT_EQ(ftell(file), 1000);
  fclose(file);
}

TEST_F(HostStreams, ReportFailedWritesToEitherSide) {
  FILE *full = fopen("/dev/full", "w");
  gpu_fputc('x', lend(full));
  EXPECT_EQ(gpu_fflush(lend(full)), EOF);
  gpu_fputc('x', lend(full));
  nextKernel();
  EXPECT_EQ(fclose(full), EOF);
}

TEST_F(HostStreams, AreNotFollowedOnceClosed) {
  FILE *file = tmpfile();
  Stream *volatile stale = lend(file);
  gpu_fputc('x', stale);
  nextKernel();
  fclose(file);
  testing::internal::CaptureStderr();
  EXPECT_EQ(gpu_fputc('x', stale), EOF);
  EXPECT_EQ(errno, EBADF);
  EXPECT_EQ(gpu_fclose(reinterpret_cast<Stream *>(8)), EOF);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("it is closed"),
            std::string::npos);
}

} // namespace
} // namespace warpstack::test
