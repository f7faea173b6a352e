// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "test/package/unit/MakeRecord.h"

#include <gtest/gtest.h>

namespace warpstack::package {
namespace {

const std::string Sample = makeRecord(ImageKind::Ptx, {{"arch", "sm_80"}});

TEST(Container, ReadsRecordsWithPaddingBetween) {
  std::string bytes = Sample + std::string(8, '\0') + Sample;
  auto records = readRecords(bytes);
  ASSERT_TRUE(records);
  ASSERT_EQ(records->size(), 2U);
  EXPECT_EQ(records->back().offset, Sample.size() + 8);
  EXPECT_EQ(records->back().find("arch"), "sm_80");
  EXPECT_EQ(records->back().find("triple"), std::nullopt);
  EXPECT_EQ(records->back().image, "image");
}

TEST(Container, RefusesEveryTruncation) {
  for (size_t size = 1; size < Sample.size(); ++size)
    EXPECT_FALSE(readRecords(Sample.substr(0, size))) << size;
}

TEST(Container, RefusesEveryOffsetAndSizeThatLeadsOutside) {
  for (size_t field : {0, 8, 16, 24, 40, 48, 56, 64, 72, 80})
    for (uint64_t value :
         {Sample.size() + 1, UINT64_MAX, UINT64_MAX - 15, uint64_t{1} << 60}) {
      std::string bytes = Sample;
      putWord(bytes, field, value);
      EXPECT_FALSE(readRecords(bytes)) << field << ' ' << value;
    }
}

TEST(Container, RefusesARecordOfNoSize) {
  std::string bytes = Sample;
  putWord(bytes, 8, 0);
  EXPECT_FALSE(readRecords(bytes));
}

TEST(Container, NamesAVersionThatItDoesNotKnow) {
  std::string bytes = Sample;
  bytes[4] = 2;
  auto records = readRecords(bytes);
  ASSERT_FALSE(records);
  EXPECT_EQ(records.error().kind, FailureKind::Incompatible);
}

} // namespace
} // namespace warpstack::package
