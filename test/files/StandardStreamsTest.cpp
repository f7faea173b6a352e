// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/StandardStreams.h"

#include <gtest/gtest.h>

#include <atomic>
#include <cstdio>
#include <thread>
#include <unistd.h>

namespace warpstack::test {
namespace {

using namespace std::chrono_literals;

void writeForDevice(std::string text) {
  files::performOnStandardStream({abi::FileOperation::Write, STDOUT_FILENO, 0,
                                  0, abi::AtPosition,
                                  static_cast<uint32_t>(text.size())},
                                 text);
}

std::atomic_flag isWriting;

/// Takes its time, as a write to a pipe may.
ssize_t writeSlowly(void *, const char *bytes, size_t count) {
  ssize_t written = write(STDERR_FILENO, bytes, count);
  isWriting.test_and_set();
  isWriting.notify_all();
  std::this_thread::sleep_for(200ms);
  return written;
}

[[noreturn]] void exitInMidWrite() {
  stdout = fopencookie(nullptr, "w", {nullptr, writeSlowly, nullptr, nullptr});
  std::thread([] {
    writeForDevice("once");
    pause();
  }).detach();
  isWriting.wait(false);
  std::exit(0);
}

bool writesLast = false;

// The priority puts it after the library's own destructors.
[[gnu::destructor(101)]] void writeLast() {
  if (writesLast)
    writeForDevice(" device");
}

[[noreturn]] void exitAndWrite() {
  stdout = fdopen(STDERR_FILENO, "w");
  std::fputs("host", stdout);
  writesLast = true;
  std::exit(0);
}

TEST(StandardStreamsDeathTest, ExitDoesNotRepeatWhatIsBeingWritten) {
  EXPECT_EXIT(exitInMidWrite(), testing::ExitedWithCode(0), "^once$");
}

TEST(StandardStreamsDeathTest, OutputKeepsItsOrderDuringExit) {
  EXPECT_EXIT(exitAndWrite(), testing::ExitedWithCode(0), "^host device$");
}

} // namespace
} // namespace warpstack::test
