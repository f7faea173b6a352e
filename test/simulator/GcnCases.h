// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Checks single vector instructions.
#pragma once

#include "GcnHarness.h"

#include <algorithm>
#include <bit>
#include <span>

namespace gpusim::test {

/// An instruction that reads v3, v4 and v5, and updates v2.
struct Case {
  const char *instruction;
  std::array<uint32_t, 3> sources;
  uint32_t expected;
};

class GcnInstructions : public Gcn {
protected:
  static constexpr uint32_t before = 0x11112222;

  /// Runs each case with one lane, many and all, since those take different
  /// paths, and expects the other lanes to stay as they were.
  void checkCases(const std::vector<Case> &cases) {
    const uint64_t all = UINT64_MAX >> (64 - lanes);
    const uint64_t masks[] = {uint64_t{1} << (lanes - 24),
                              0xfedc'ba98'7654'3210 & all, all};
    constexpr size_t rowBytes = 4 * 64;
    void *results = allocate(CoarseGrained, 3 * cases.size() * rowBytes);
    std::ostringstream body;
    auto set = [&](const char *low, const char *high, uint64_t value) {
      body << "s_mov_b32 " << low << ", " << uint32_t(value) << "\n s_mov_b32 "
           << high << ", " << (value >> 32) << "\n";
    };
    set("s10", "s11", reinterpret_cast<uint64_t>(results));
    body << "v_mov_b32 v20, v1\n";
    for (const Case &each : cases) {
      for (uint64_t mask : masks) {
        body << "v_mov_b32 v2, " << before << "\n";
        for (unsigned i = 0; i < 3; ++i)
          body << "v_mov_b32 v" << 3 + i << ", " << each.sources[i] << "\n";
        set("exec_lo", "exec_hi", mask);
        body << each.instruction << "\n s_mov_b64 exec, -1\n"
             << "global_store_dword v20, v2, s[10:11]\n v_add_u32 v20, 256, "
                "v20\n";
      }
    }
    submit({loadKernel(body.str()), lanes});
    ASSERT_EQ(finish(), 0);

    Words words(3 * cases.size() * 64);
    hsa_memory_copy(words.data(), results, 4 * words.size());
    auto row = words.begin();
    for (const Case &each : cases) {
      for (uint64_t mask : masks) {
        Words expected;
        for (unsigned lane = 0; lane < lanes; ++lane)
          expected.push_back(mask >> lane & 1 ? each.expected : before);
        EXPECT_TRUE(std::ranges::equal(expected, std::span(row, lanes)))
            << each.instruction << " gave " << std::hex
            << row[std::countr_zero(mask)] << " under " << mask;
        row += 64;
      }
    }
  }
};

constexpr uint32_t bits(float value) { return std::bit_cast<uint32_t>(value); }

} // namespace gpusim::test
