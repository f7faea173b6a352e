// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands in for the routines of OpenMP's runtime that run tasks. As there, the
// thread that meets a task runs it at once, so no task waits for another.
#include "entry-abi/OpenMpState.h"

using namespace warpstack::abi::openmp;

extern "C" {
void __warpstack_push_thread_state(Thread &state);
void __warpstack_pop_task_state(Thread &state);
}

/// The start of the descriptor that the compiler fills in. The task's private
/// variables follow it.
struct Task {
  using Routine = int (*)(int thread, Task *);

  void *sharedVariables;
  Routine body;
  int part;
  Routine destructors;
  uint64_t priority;
};

namespace {

constexpr uint32_t HasDestructors = 8;

/// Clang's descriptor for a `taskloop`. Flang's is that of any task.
struct Loop : Task {
  uint64_t first, last;
  int64_t step;
  int hasLastTrip;
};

[[gnu::always_inline]] TaskHeader &headerOf(Task &task) {
  return reinterpret_cast<TaskHeader *>(&task)[-1];
}

[[gnu::always_inline]] void begin(Task &task) {
  headerOf(task).isRunning = true;
  __warpstack_push_thread_state(headerOf(task).state);
}

[[gnu::always_inline]] void complete(Task &task) {
  TaskHeader &header = headerOf(task);
  while (header.hasAnotherPart) {
    header.hasAnotherPart = false;
    task.body(0, &task);
  }
  if (header.flags & HasDestructors)
    task.destructors(0, &task);
  __warpstack_pop_task_state(header.state);
}

/// An untied task submits itself again wherever it could be suspended, and
/// returns.
[[gnu::always_inline]] void submit(Task &task, bool hasWork = true) {
  headerOf(task).hasAnotherPart = hasWork;
  if (headerOf(task).isRunning)
    return;
  begin(task);
  complete(task);
}

/// One task runs every trip.
[[gnu::always_inline]] void submitLoop(Task &task, bool hasTrips) {
  auto *loop = static_cast<Loop *>(&task);
  if (task.sharedVariables >= loop + 1)
    loop->hasLastTrip = true;
  submit(task, hasTrips);
}

} // namespace

extern "C" {

[[gnu::always_inline]] Task *__warpstack_place_task(TaskHeader *header,
                                                    uint32_t flags,
                                                    void *sharedVariables,
                                                    Task::Routine body) {
  header->flags = flags;
  header->isRunning = header->hasAnotherPart = false;
  auto *task = reinterpret_cast<Task *>(header + 1);
  task->sharedVariables = sharedVariables;
  task->body = body;
  task->part = 0;
  return task;
}

int __kmpc_omp_task(void *, int, Task &task) {
  submit(task);
  return 0;
}

int __kmpc_omp_task_with_deps(void *, int, Task &task, int, void *, int,
                              void *) {
  submit(task);
  return 0;
}

void __kmpc_omp_task_begin_if0(void *, int, Task &task) { begin(task); }
void __kmpc_omp_task_complete_if0(void *, int, Task &task) { complete(task); }

void __kmpc_taskloop(void *, int, Task &task, int, const uint64_t &first,
                     const uint64_t &last, int64_t, int, int, uint64_t,
                     void *) {
  submitLoop(task, first <= last);
}

void __kmpc_taskloop_5(void *, int, Task &task, int, const uint64_t &first,
                       const uint64_t &last, int64_t, int, int, uint64_t, int,
                       void *) {
  submitLoop(task, first <= last);
}

void __kmpc_omp_taskwait_deps_51(void *, int, int, void *, int, void *, int) {}

// The tasks of a group run in turn, so each can update the item itself.
void *__kmpc_taskred_init(int, int, void *) { return nullptr; }
void *__kmpc_task_reduction_get_th_data(int, void *, void *item) {
  return item;
}

} // extern "C"
