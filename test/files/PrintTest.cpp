// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formatted output against glibc's.
#include "test/files/Support.h"

#include <climits>

namespace warpstack::test {
namespace {

template <typename... Values>
testing::AssertionResult printsAlike(const std::string &format,
                                     Values... values) {
  char ours[2048];
  char theirs[2048];
  errno = ENOENT;
  int ourCount = gpu_snprintf(ours, sizeof ours, format.c_str(), values...);
  int ourError = std::exchange(errno, ENOENT);
  int theirCount = snprintf(theirs, sizeof theirs, format.c_str(), values...);
  if (ourCount == theirCount &&
      (ourCount < 0 ? ourError == errno
                    : memcmp(ours, theirs, std::min(ourCount + 1, 2048)) == 0))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << format << " gives '" << ours << "' (" << ourCount << "), not '"
         << theirs << "' (" << theirCount << ")";
}

std::string randomPrefix(Random &random) {
  std::string prefix = "%" + random.text("-+ #0'", random.below(4));
  if (random.below(2))
    prefix += std::to_string(1 + random.below(30));
  if (random.below(3))
    prefix +=
        "." + std::to_string(random.below(random.pick({3, 20, 20, 1100})));
  return prefix;
}

class PrintTest : public testing::Test {
  Fixture setup{Route::Memory};
};

TEST_F(PrintTest, RandomIntegers) {
  Random random(1);
  for (int i = 0; i < repetitions(30000); ++i) {
    std::string format =
        randomPrefix(random) +
        random.pick({"", "h", "hh", "l", "ll", "z", "j", "t", "q"}) +
        random.text("diuoxXbBp", 1);
    uint64_t value = random.below(8) ? random.bits() >> random.below(64) : 0;
    ASSERT_TRUE(printsAlike(format, random.below(2) ? value : -value));
  }
}

TEST_F(PrintTest, RandomDoubles) {
  Random random(2);
  for (int i = 0; i < repetitions(60000); ++i)
    ASSERT_TRUE(printsAlike(randomPrefix(random) + random.text("aAeEfFgG", 1),
                            random.real()));
}

TEST_F(PrintTest, RandomText) {
  Random random(3);
  for (int i = 0; i < repetitions(5000); ++i) {
    ASSERT_TRUE(printsAlike(
        "<" + randomPrefix(random) + "s>",
        random.pick<const char *>({"", "a", "größer als", nullptr})));
    ASSERT_TRUE(printsAlike(randomPrefix(random) + "ls",
                            random.pick<const wchar_t *>({L"wide", nullptr})));
    ASSERT_TRUE(printsAlike(randomPrefix(random) + random.text("c%y", 1),
                            random.below(256)));
  }
}

TEST_F(PrintTest, WidthAndPrecisionAsArguments) {
  for (int width : {-9, 0, 9})
    for (int precision : {-1, 0, 3})
      EXPECT_TRUE(printsAlike("%0*.*f|%*.*d|", width, precision, 2.5, width,
                              precision, 7));
}

TEST_F(PrintTest, NumberedArguments) {
  EXPECT_TRUE(
      printsAlike("%3$s %2$.1f %1$d %3$s %4$ld", 1, 2.5, "c", LONG_MIN));
  EXPECT_TRUE(printsAlike("%2$*1$.*3$e %%", 14, 1e10, 2));
}

TEST_F(PrintTest, Oddities) {
  EXPECT_TRUE(printsAlike("%m|%30m|%.4m"));
  EXPECT_TRUE(printsAlike("%Lf %lf", 0.1875L, 0.1));
  EXPECT_TRUE(printsAlike("ends in %"));
  EXPECT_TRUE(printsAlike("%99999999999d", 1));
  EXPECT_TRUE(printsAlike("%lc", 0x20ac));
  EXPECT_TRUE(printsAlike("%3000d", 1));
}

TEST_F(PrintTest, CountsAndCuts) {
  char text[4] = "...";
  short count = 0;
  EXPECT_EQ(gpu_snprintf(text, sizeof text, "%d%hn!", 123456, &count), 7);
  EXPECT_STREQ(text, "123");
  EXPECT_EQ(count, 6);
  EXPECT_EQ(gpu_snprintf(nullptr, 0, "%s", "abc"), 3);
}

TEST_F(PrintTest, ErrorTexts) {
  for (int error : {0, ENOSPC, EHWPOISON, 150, 9999, -3}) {
    testing::internal::CaptureStderr();
    errno = error;
    gpu_perror("x");
    EXPECT_EQ(errno, error);
    gpu_fflush(nullptr);
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              std::string("x: ") + strerror(error) + "\n");
  }
}

} // namespace
} // namespace warpstack::test
