// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a workgroup run several teams in turn, so that a runtime may launch
// fewer workgroups than a region has teams. It also keeps with the team what
// libgomp has in global variables, so that launches may overlap.
//
// Like libgomp's own, these routines may use the red zone.
#include "runtime-stubs/device/Target.h"

using namespace warpstack;

#pragma omp declare target
extern "C" {
/// The plugin writes this into each program.
extern const uint32_t __warpstack_teams_task_distance;

extern uint64_t gomp_global_icv;
bool GOMP_teams4(uint32_t lower, uint32_t upper, uint32_t threadLimit,
                 bool first) noexcept;
int omp_get_max_teams() noexcept;
void gomp_init_task(void *task, void *parent, void *controls) noexcept;
void gomp_gcn_exit_kernel() noexcept;
}

namespace {

/// Where group memory has the address of libgomp's records of the threads.
constexpr uint32_t ThreadsOffset = 4;

struct Thread {
  uint64_t beforeTask[11];
  void *task;
};

/// The start of an HSA dispatch packet. A workgroup is 1 by 64 by its threads.
struct Packet {
  uint16_t beforeGrid[6];
  uint32_t workgroups, lanes, threads;
};

const Packet &packet() { return *device::at<Packet>(device::dispatchPacket()); }

uint32_t readShared(uint32_t offset) {
  uint32_t word;
  asm volatile("ds_read_b32 %0, %1\n\ts_waitcnt lgkmcnt(0)"
               : "=v"(word)
               : "v"(offset));
  return word;
}

void writeShared(uint32_t offset, uint32_t word) {
  asm volatile("ds_write_b32 %0, %1\n\ts_waitcnt lgkmcnt(0)"
               :
               : "v"(offset), "v"(word)
               : "memory");
}

Thread &firstThread() {
  return *device::at<Thread>(uint64_t{readShared(ThreadsOffset + 4)} << 32 |
                             readShared(ThreadsOffset));
}

/// libgomp makes a task on the heap for it, if the thread has none.
void limitThreads(uint32_t limit) { GOMP_teams4(0, 0, limit, true); }

uint32_t countTeams(uint32_t lower, uint32_t upper) {
  uint32_t workgroups = packet().workgroups;
  if (!upper) {
    int most = 0;
    if constexpr (releases::gccHasDeviceControls(__GNUC__))
      most = omp_get_max_teams();
    lower = upper = most > 0 ? most : workgroups;
  }
  uint32_t count = workgroups > lower ? workgroups : lower;
  return count < upper ? count : upper;
}

} // namespace

#define WARPSTACK_ROUTINE extern "C" [[gnu::flatten, gnu::no_stack_protector]]

/// A teams construct is `for (first = 1; GOMP_teams4(...); first = 0) body`.
WARPSTACK_ROUTINE bool __warpstack_teams_GOMP_teams4(uint32_t lower,
                                                     uint32_t upper,
                                                     uint32_t threadLimit,
                                                     bool first) {
  if (first)
    writeShared(abi::GcnTeamCountOffset, countTeams(lower, upper));
  uint64_t team =
      first ? device::blockIndex().x
            : uint64_t{readShared(abi::GcnTeamOffset)} + packet().workgroups;
  if (team >= readShared(abi::GcnTeamCountOffset))
    return false;
  writeShared(abi::GcnTeamOffset, team);
  if (first && threadLimit)
    limitThreads(threadLimit);
  return true;
}

WARPSTACK_ROUTINE int __warpstack_teams_omp_get_team_num() {
  return readShared(abi::GcnTeamOffset);
}
WARPSTACK_ROUTINE int __warpstack_teams_omp_get_team_num_() {
  return readShared(abi::GcnTeamOffset);
}
WARPSTACK_ROUTINE int __warpstack_teams_omp_get_num_teams() {
  return readShared(abi::GcnTeamCountOffset);
}
WARPSTACK_ROUTINE int __warpstack_teams_omp_get_num_teams_() {
  return readShared(abi::GcnTeamCountOffset);
}

/// libgomp takes the control variables from the thread's task, if it has one.
WARPSTACK_ROUTINE void __warpstack_teams_own_controls() {
  void *task = reinterpret_cast<char *>(__warpstack_wave()) -
               __warpstack_teams_task_distance;
  gomp_init_task(firstThread().task = task, nullptr, &gomp_global_icv);
}

/// Takes that task away again, before libgomp would free it.
WARPSTACK_ROUTINE void __warpstack_teams_leave_controls() {
  firstThread().task = nullptr;
  gomp_gcn_exit_kernel();
}

/// Of the control variables, only this one differs between launches.
WARPSTACK_ROUTINE void __warpstack_teams_set_thread_limit() {
  limitThreads(packet().threads);
}

/// Other threads may take from the arena meanwhile, so this is one addition.
WARPSTACK_ROUTINE void __warpstack_teams_align_arena() {
  constexpr uint32_t Offset = releases::gccAmdArenaOffset(__GNUC__);
  uint64_t step = readShared(Offset) & 4;
  asm volatile("ds_add_rtn_u64 %0, %1, %0\n\ts_waitcnt lgkmcnt(0)"
               : "+v"(step)
               : "v"(Offset)
               : "memory");
}
#pragma omp end declare target
