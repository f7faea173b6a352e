// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a loop that is not scheduled statically, LLVM 19's runtime keeps each
// thread's state in a table on the heap. A thread that finds the table already
// made skips the barrier at which the others wait. So these loops get routines
// of ours, which keep that state in the loop's own frame.
#include "entry-abi/Entry.h"
#include "passes/frames/Prepare.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-dynamic-schedules"
STATISTIC(NumFunctions, "Functions with a loop that is scheduled at run time");

namespace warpstack {
namespace {

constexpr StringLiteral RuntimePrefix = "__kmpc_dispatch_";

/// What follows the prefix in the callee's name, or "".
StringRef routineOf(const Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.consume_front(RuntimePrefix) ? name : "";
}

void redirect(CallInst &call, Value *state) {
  SmallVector<Value *> arguments = {state};
  append_range(arguments, call.args());
  IRBuilder<> builder(&call);
  call.replaceAllUsesWith(
      callOurs(builder, ("__warpstack_schedule_" + routineOf(call)).str(),
               call.getType(), arguments));
}

/// Returns whether it had such a loop. Those of one function cannot nest.
bool replaceIn(Function &function) {
  Value *state = nullptr;
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    StringRef routine = routineOf(instruction);
    if (routine.empty())
      continue;
    if (!state) {
      WARPSTACK_TRACE(NumFunctions, function.getName());
      BasicBlock &entry = function.getEntryBlock();
      IRBuilder<> builder(&entry, entry.begin());
      state = builder.CreateAddrSpaceCast(
          builder.CreateAlloca(
              ArrayType::get(builder.getInt64Ty(), abi::ScheduleWords)),
          builder.getPtrTy());
    }
    if (routine.starts_with("init_") || routine.starts_with("next_"))
      redirect(cast<CallInst>(instruction), state);
    else if (!routine.starts_with("fini_") && routine != "deinit")
      reportMismatch(*function.getParent(), "dynamic-schedules",
                     RuntimePrefix + routine + " is unknown");
    instruction.eraseFromParent();
  }
  return state;
}

} // namespace

void replaceDynamicSchedules(Module &module, const Target &target) {
  bool isNeeded = false;
  for (Function &function : module)
    if (!isOpenMpRuntime(function))
      isNeeded |= replaceIn(function);
  if (isNeeded)
    linkBesideRuntime(
        module, target.openMpPatches().schedules,
        {"omp_get_num_threads", "omp_get_thread_num", "__kmpc_barrier"},
        "dynamic-schedules");
}

} // namespace warpstack
