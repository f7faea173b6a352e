// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Divergence, reconvergence, barriers, and the order in which threads run.
#include "Harness.h"

#include <set>

namespace gpusim::test {
namespace {

class Threads : public Simulator {
protected:
  /// Runs `body` in one block, and expects each thread to end with
  /// `expected(t)` in `r0`, whatever the seed.
  void check(const std::string &body, unsigned threads,
             const std::function<uint32_t(uint32_t)> &expected,
             const std::string &declarations = "") {
    Words wanted(threads);
    for (unsigned t = 0; t < threads; ++t)
      wanted[t] = expected(t);
    for (const char *seed : {"0", "1", "2", "3"}) {
      restart({{"GPUSIM_SEED", seed}});
      EXPECT_EQ(results(kernel(body + "st.u32 [mine], r0;", declarations),
                        threads, {1, threads}),
                wanted)
          << body << "\nwith seed " << seed;
    }
  }
};

uint32_t wholeWarp(uint32_t) { return UINT32_MAX; }

TEST_F(Threads, ReconvergeWhateverTheOrderOfTheText) {
  check(R"(
    bra start;
  join:
    activemask.b32 r0;
    bra end;
  loop:
    sub.u32 r1, r1, 1;
    setp.eq.u32 p, r1, 0;
    @p bra join;
    bra loop;
  start:
    mov.u32 r1, t;
    setp.lt.u32 p, t, 7;
    @p bra join;
    bra loop;
  end:)",
        32, wholeWarp);
}

TEST_F(Threads, ReconvergeAfterDifferentCalls) {
  check(R"(
    setp.lt.u32 p, t, 9;
    mov.u64 d0, one; mov.u64 d1, other;
    selp.b64 d0, d0, d1, p;
    proto: .callprototype _ ();
    call d0, proto;
    activemask.b32 r0;)",
        32, wholeWarp, ".func one() { ret; } .func other() { call one; ret; }");
}

TEST_F(Threads, OfOneWarpCanShareASpinLock) {
  check(
      R"(
  acquire:
    atom.cas.b32 r1, [lock], 0, 1;
    setp.ne.u32 p, r1, 0;
    @p bra acquire;
    ld.u32 r1, [count]; add.u32 r1, r1, 1; st.u32 [count], r1;
    atom.exch.b32 r1, [lock], 0;
    barrier.sync 0;
    ld.u32 r0, [count];)",
      96, [](uint32_t) { return 96; }, ".global .b32 lock, count;");
}

TEST_F(Threads, MakeProgressPastALaneThatSpinsOnAPlainLoad) {
  check(
      R"(
    setp.ne.u32 p, t, 0;
    @p bra signal;
  wait:
    ld.u32 r0, [flag];
    setp.eq.u32 q, r0, 0;
    @q bra wait;
  signal:
    st.u32 [flag], 1;
    mov.u32 r0, 1;)",
      2, [](uint32_t) { return 1; }, ".global .b32 flag;");
}

TEST_F(Threads, KeepTheirOwnValuesWhenOthersWriteUniformOnes) {
  check("mov.u32 r0, 5; setp.lt.u32 p, t, 3; @p mov.u32 r0, 6;"
        "@!p add.u32 r0, r0, t;",
        40, [](uint32_t t) { return t < 3 ? 6 : 5 + t; });
  // The two calls use the same rows, one for a predicate and one for a number.
  check(
      "setp.lt.u32 p, t, 16; @p bra low; call (r0), number; bra end;"
      "low: call (r0), predicate; end:",
      32, [](uint32_t t) { return t < 16 ? 1 : 4 * t; }, R"(
    .func (.reg .b32 r) number() {
      .reg .b32 x;
      mov.u32 x, %laneid; mul.lo.u32 x, x, 4;
      bar.warp.sync -1; bar.warp.sync -1; mov.b32 r, x;
    }
    .func (.reg .b32 r) predicate() {
      .reg .pred x; .reg .b32 lane;
      mov.u32 lane, %laneid;
      bar.warp.sync -1; setp.lt.u32 x, lane, 99; @x mov.b32 r, 1;
      bar.warp.sync -1;
    })");
}

TEST_F(Threads, AccessMemoryInAnyPattern) {
  for (uint32_t step : {0, 1, 3, 63})
    check(
        "mov.u64 d1, table; mad.wide.u32 d0, t, 4, d1; st.u32 [d0], t;"
        "bar.sync 0; mul.lo.u32 r1, t, " +
            std::to_string(step) + R"(;
      and.b32 r1, r1, 63; mad.wide.u32 d0, r1, 4, d1;
      mov.u32 r0, 77; setp.ne.u32 p, t, 40; @p ld.u32 r0, [d0];)",
        64, [=](uint32_t t) { return t == 40 ? 77 : t * step % 64; },
        ".global .b32 table[64];");
}

TEST_F(Threads, CanKeepEqualLocalPointersInOneWord) {
  check(R"(
    .local .b32 l[2];
    .shared .b64 slot;
    cvta.local.u64 d0, l; st.u32 [d0+4], t;
    st.shared.u64 [slot], d0;
    setp.eq.u32 p, t, 5;
    @p ld.shared.u64 d1, [slot]; @p add.u64 d1, d1, 4;
    @p st.shared.u64 [slot], d1;
    ld.shared.u64 d1, [slot]; ld.u32 r0, [d1];)",
        32, [](uint32_t t) { return t; });
}

TEST_F(Threads, Shuffle) {
  check("shfl.sync.up.b32 r0, t, 3, 0, -1;", 32,
        [](uint32_t t) { return t < 3 ? t : t - 3; });
  check("shfl.sync.down.b32 r0|p, t, 2, 0x181f, -1; @!p mov.u32 r0, 99;", 32,
        [](uint32_t t) { return t % 8 < 6 ? t + 2 : 99; });
  check("mov.u32 r0, t; shfl.sync.bfly.b32 r0, r0, 5, 31, -1;", 32,
        [](uint32_t t) { return t ^ 5; });
  check("shfl.sync.idx.b32 r0, t, 1, 0x101f, -1;", 32,
        [](uint32_t t) { return (t & 16) + 1; });
  check("shfl.sync.idx.b32 r0, t, 20, 31, -1;", 8,
        [](uint32_t) { return poisonWord; });
}

TEST_F(Threads, ShuffleFromDifferentInstructions) {
  check(R"(
    setp.lt.u32 p, t, 16;
    @p bra low;
    add.u32 r1, t, 100;
    shfl.sync.bfly.b32 r0, r1, 16, 31, -1;
    bra end;
  low:
    shfl.sync.bfly.b32 r0, t, 16, 31, -1;
  end:)",
        32, [](uint32_t t) { return t < 16 ? t + 116 : t - 16; });
}

TEST_F(Threads, VoteMatchAndReduce) {
  std::string odd = "and.b32 r1, t, 1; setp.ne.u32 p, r1, 0;";
  check(odd + "vote.sync.ballot.b32 r0, !p, -1;", 32,
        [](uint32_t) { return 0x55555555; });
  check(odd + "selp.b32 r2, 0xaaaaaaaa, 0x55555555, p;"
              "vote.sync.all.pred q, p, r2; selp.b32 r0, 1, 0, q;",
        32, [](uint32_t t) { return t & 1; });
  check("shr.u32 r1, t, 3; match.any.sync.b32 r0, r1, -1;", 32,
        [](uint32_t t) { return 0xffU << (t & 24); });
  check("match.all.sync.b64 r0, out, -1;", 32, wholeWarp);
  check("redux.sync.add.u32 r0, t, -1;", 10, [](uint32_t) { return 45; });
  check("sub.s32 r1, t, 5; redux.sync.min.s32 r0, r1, -1;", 32,
        [](uint32_t) { return -5; });
}

TEST_F(Threads, BarrierOrdersSharedMemory) {
  check(R"(
    .shared .b32 s[100];
    mov.u32 r1, s;
    mad.lo.u32 r2, t, 4, r1; st.shared.u32 [r2], t;
    bar.sync 0;
    mad.lo.u32 r2, t, -4, r1; ld.shared.u32 r0, [r2+396];)",
        100, [](uint32_t t) { return 99 - t; });
}

TEST_F(Threads, BarrierDoesNotWaitForThreadsThatExit) {
  check("setp.ge.u32 p, t, 40; @p exit; setp.lt.u32 p, t, 35;"
        "barrier.red.popc.u32 r0, 1, p;",
        128, [](uint32_t t) { return t < 40 ? 35 : 0; });
}

TEST_F(Threads, CountedBarrierPairsAProducerWithAConsumer) {
  check(R"(
    .shared .b32 s;
    shr.u32 r0, t, 5;
    setp.eq.u32 p, r0, 0;
    setp.eq.u32 q, r0, 1;
    @p st.shared.u32 [s], 42;
    @p bar.arrive 3, 64;
    @q bar.sync 3, 64;
    @q ld.shared.u32 r0, [s];
    bar.sync 0;)",
        96, [](uint32_t t) { return t / 32 == 1 ? 42 : t / 32; });
}

TEST_F(Threads, BranchByTable) {
  check(R"(
    rem.u32 r1, t, 3;
    list: .branchtargets zero, one, two;
    mov.u32 r0, 0;
    brx.idx r1, list;
  zero: add.u32 r0, r0, 1;
  one:  add.u32 r0, r0, 1;
  two:)",
        32, [](uint32_t t) { return 2 - t % 3; });
}

TEST_F(Threads, KnowTheirCoordinates) {
  CUfunction function = load(kernel(R"(
    mov.u32 r0, %ctaid.z; mov.u32 r1, %nctaid.y; mov.u32 r2, %ctaid.y;
    mad.lo.u32 r0, r0, r1, r2;
    mov.u32 r1, %ntid.z; mov.u32 r2, %tid.z; mad.lo.u32 r0, r0, r1, r2;
    mov.u32 r1, %ntid.y; mov.u32 r2, %tid.y; mad.lo.u32 r0, r0, r1, r2;
    mov.u32 r1, %ntid.x; mad.lo.u32 r0, r0, r1, t;
    mad.wide.u32 d0, r0, 4, out;
    mov.u32 r1, %laneid;
    st.u32 [d0], r1;)"));
  void *parameters[] = {&buffer};
  EXPECT_OK(cuLaunchKernel(function, 1, 2, 3, 5, 4, 3, 0, nullptr, parameters,
                           nullptr));
  Words lanes = read(360);
  for (uint32_t index = 0; index < lanes.size(); ++index)
    EXPECT_EQ(lanes[index], index % 60 % 32) << index;
}

TEST_F(Threads, OnlyAsManyBlocksAsFitAreResident) {
  restart({{"GPUSIM_MULTIPROCESSORS", "3"}});
  // Each warp marks its (%smid, %warpid) slot, which no other may hold.
  Words words = results(kernel(R"(
    mov.u32 r0, %laneid; setp.ne.u32 p, r0, 0; @p exit;
    mov.u32 r0, %smid; mov.u32 r1, %warpid; mad.lo.u32 r0, r0, 64, r1;
    mad.wide.u32 d0, r0, 4, out;
    atom.add.u32 r0, [d0+16], 1; red.max.u32 [out+4], r0;
    setp.eq.u32 p, t, 0;
    @p atom.add.u32 r0, [out+8], 1; @p red.max.u32 [out], r0;
    nanosleep.u32 1; bar.sync 0; nanosleep.u32 1;
    @p red.add.u32 [out+8], -1;
    red.add.u32 [d0+16], -1;)"),
                        2, {200, 512});
  EXPECT_EQ(words[0] + 1, 3U * 4);
  EXPECT_EQ(words[1], 0U);
}

TEST_F(Threads, SeedDecidesTheOrder) {
  auto order = [&](const char *seed) {
    restart({{"GPUSIM_SEED", seed}});
    return results(kernel("atom.add.u32 r0, [next], 1; st.u32 [mine], r0;",
                          ".global .b32 next;"),
                   256, {1, 256});
  };
  Words first = order("1");
  EXPECT_EQ(std::set(first.begin(), first.end()).size(), 256U);
  EXPECT_EQ(first, order("1"));
  EXPECT_NE(first, order("2"));
}

TEST_F(Threads, SleepAdvancesTheClock) {
  Words elapsed = results(kernel(R"(
    mov.u64 d0, %globaltimer; nanosleep.u32 5000; mov.u64 d1, %globaltimer;
    sub.u64 d0, d1, d0; st.u32 [out], d0;)"),
                          1);
  EXPECT_GE(elapsed[0], 5000U);
}

} // namespace
} // namespace gpusim::test
