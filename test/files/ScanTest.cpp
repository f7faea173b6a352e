// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formatted input against glibc's.
#include "test/files/Support.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace warpstack::test {
namespace {

struct Scanned {
  alignas(16) char targets[3][256] = {};
  int result = 0;
  bool outOfRange = false;
  long position = 0;
  bool atEnd = false;

  bool operator==(const Scanned &) const = default;
};

/// Streams, and not strings, show how many characters a failure took.
testing::AssertionResult scansAlike(std::string text,
                                    const std::string &format) {
  Scanned ours;
  Stream *stream = gpu_tmpfile();
  gpu_fputs(text.c_str(), stream);
  gpu_rewind(stream);
  errno = 0;
  ours.result = gpu_fscanf(stream, format.c_str(), ours.targets[0],
                           ours.targets[1], ours.targets[2]);
  ours.outOfRange = errno == ERANGE;
  ours.atEnd = gpu_feof(stream);
  ours.position = gpu_ftell(stream);
  gpu_fclose(stream);

  Scanned theirs;
  FILE *file = fmemopen(text.data(), text.size(), "r");
  errno = 0;
  theirs.result = fscanf(file, format.c_str(), theirs.targets[0],
                         theirs.targets[1], theirs.targets[2]);
  theirs.outOfRange = errno == ERANGE;
  theirs.atEnd = feof(file);
  theirs.position = ftell(file);
  fclose(file);

  // Whenever glibc finds the end again, it puts back the errno that it saw the
  // first time.
  if (theirs.atEnd && !theirs.outOfRange)
    ours.outOfRange = false;
  if (ours == theirs)
    return testing::AssertionSuccess();
  auto failure = testing::AssertionFailure();
  failure << "'" << format << "' on '" << text << "'";
  for (const Scanned &side : {ours, theirs})
    failure << "\nresult " << side.result << " range " << side.outOfRange
            << " position " << side.position << " end " << side.atEnd
            << " first " << *reinterpret_cast<const uint64_t *>(side.targets);
  return failure;
}

std::string randomDirective(Random &random) {
  std::string directive = random.pick({"%", "%", "%", " %", "%*", "-%"});
  if (random.below(3) == 0)
    directive += std::to_string(1 + random.below(9));
  return directive +
         random.pick({"d",     "i",    "u",       "x",     "o",     "hhd", "hu",
                      "ld",    "lli",  "zx",      "p",     "f",     "lf",  "le",
                      "g",     "la",   "s",       "c",     "ls",    "n",   "%",
                      "[a-f]", "[^ ]", "[]0-9-]", "[^]x]", "[9-0]", "y"});
}

std::string randomWord(Random &random) {
  switch (random.below(4)) {
  case 0:
    return random.pick({"inf",
                        "-INFINITY",
                        "infin",
                        "nan",
                        "-nax",
                        "(nil)",
                        "(ni",
                        "0x",
                        "0x.",
                        "1e+",
                        ".e1",
                        "0x1p",
                        "%",
                        "-",
                        "9223372036854775808",
                        "-9223372036854775809",
                        "18446744073709551616",
                        "nan(x_)",
                        "nan(x",
                        "1e999",
                        "1e-999"});
  case 1:
    return random.text("0123456789", 1 + random.below(22));
  default:
    return random.text("00012789afxXep.+-]", 1 + random.below(8));
  }
}

/// Compares the value's bits, errno, and where the number ends.
template <typename Ours, typename Theirs, typename... Base>
testing::AssertionResult convertsAlike(Ours ours, Theirs theirs,
                                       const std::string &text, Base... base) {
  auto convert = [&](auto function) {
    char *end = nullptr;
    errno = 0;
    auto value = function(text.c_str(), &end, base...);
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return std::tuple(bits, int{errno}, end ? end - text.c_str() : -1);
  };
  if (convert(ours) == convert(theirs))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "'" << text << "' " << testing::PrintToString(std::tuple(base...))
         << " gives " << testing::PrintToString(convert(ours)) << ", not "
         << testing::PrintToString(convert(theirs));
}

class ScanTest : public testing::Test {
  Fixture setup{Route::Memory};
};

TEST_F(ScanTest, RandomFormats) {
  Random random(4);
  for (int i = 0; i < repetitions(60000); ++i) {
    std::string text;
    std::string format;
    for (int words = 1 + random.below(3); words > 0; --words)
      text += randomWord(random) + random.pick({"", " ", " \n"});
    for (int directives = 1 + random.below(3); directives > 0; --directives)
      format += randomDirective(random);
    ASSERT_TRUE(scansAlike(text, format + random.pick({"", "", " "})));
  }
}

TEST_F(ScanTest, RoundsCorrectly) {
  Random random(5);
  for (int i = 0; i < repetitions(10000); ++i) {
    // Halfway between two neighbours, exactly or nearly.
    long double value = random.real();
    bool single = random.below(2);
    if (single)
      value = static_cast<float>(value);
    value += ((single ? std::nextafterf(value, 0)
                      : std::nextafter(double(value), 0)) -
              value) /
             2;
    char text[1200];
    snprintf(text, sizeof text, random.pick({"%.*Le;", "%.*Le;", "%.*La;"}),
             random.pick({3, 8, 16, 17, 25, 900}), value);
    if (char *exponent = strchr(text, 'e'); exponent && random.below(4) == 0)
      exponent[-1] = '1';
    ASSERT_TRUE(scansAlike(text, single ? "%f" : "%lf"));
  }
}

TEST_F(ScanTest, NumbersFromStrings) {
  Random random(6);
  for (int i = 0; i < repetitions(60000); ++i) {
    std::string text = random.pick({"", "", " ", "\t-", "+", "0x", "-0X", "0"});
    text += randomWord(random);
    text +=
        random.pick({"", "", "z", "e", "p1", "ity", "(", "()", "(_y)", "(-)"});
    int base = random.pick({0, 0, 10, 16, 2, 8, 36});
    ASSERT_TRUE(convertsAlike(gpu_strtol, strtol, text, base));
    ASSERT_TRUE(convertsAlike(gpu_strtoul, strtoul, text, base));
    ASSERT_TRUE(convertsAlike(gpu_strtod, strtod, text));
    ASSERT_TRUE(convertsAlike(gpu_strtof, strtof, text));
  }
  EXPECT_EQ(gpu_atoi(" -012x"), -12);
  EXPECT_EQ(gpu_atol("5000000000"), 5000000000);
  EXPECT_EQ(gpu_atof("2.5e1,"), 25);
}

// Not beside glibc's, to which ASan's wrapper adds an uninitialized end.
TEST_F(ScanTest, AnInvalidBaseConvertsNothing) {
  for (int base : {-1, 1, 37}) {
    char *end = nullptr;
    errno = 0;
    EXPECT_EQ(gpu_strtol("10", &end, base), 0);
    EXPECT_EQ(std::exchange(errno, 0), EINVAL);
    EXPECT_EQ(gpu_strtoul("10", &end, base), 0U);
    EXPECT_EQ(errno, EINVAL);
    EXPECT_EQ(end, nullptr);
  }
}

TEST_F(ScanTest, Oddities) {
  EXPECT_TRUE(scansAlike("1 two", "%2$d %1$s"));
  EXPECT_TRUE(scansAlike("0." + std::string(9000, '0') + "25e9001;", "%lf"));
  EXPECT_TRUE(scansAlike(std::string(9000, '7') + "e-8990;", "%lf"));
  EXPECT_TRUE(scansAlike("1e99999999999999999999;", "%lf"));
  EXPECT_TRUE(scansAlike("abc", "%[abc"));
  EXPECT_TRUE(scansAlike("abc", "%"));
  int number = 0;
  char word[8];
  EXPECT_EQ(gpu_sscanf("12 größe", "%d %s %d", &number, word, &number), 2);
  EXPECT_EQ(number, 12);
  EXPECT_STREQ(word, "größe");
}

} // namespace
} // namespace warpstack::test
