// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's runtime takes a task's descriptor and state from a small heap, which
// on AMD is never freed. It frees an untied task's descriptor twice, destroys
// no private variable, and does not tell a `taskloop` of its last trip.
//
// So tasks get routines of ours. A task has ended before the code that starts
// it goes on, and so its descriptor can be in that code's frame.
#include "entry-abi/OpenMpState.h"
#include "passes/frames/Prepare.h"
#include "passes/libraries/DeviceLibrary.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-tasks"
STATISTIC(NumPlaced, "Tasks whose descriptors were placed in a frame");

namespace warpstack {
namespace {

using abi::openmp::TaskHeader;

constexpr char Workaround[] = "tasks";

constexpr StringLiteral OtherRoutines[] = {
    "__kmpc_omp_task_complete_if0", "__kmpc_omp_taskwait_deps_51",
    "__kmpc_taskred_init", "__kmpc_task_reduction_get_th_data"};

/// Of __kmpc_omp_task_alloc.
enum AllocationArgument { Flags = 2, DescriptorBytes, SharedBytes, Body };

/// Returns false if a size is not constant.
bool placeInFrame(CallInst &allocation) {
  auto *descriptorBytes =
      dyn_cast<ConstantInt>(allocation.getArgOperand(DescriptorBytes));
  auto *sharedBytes =
      dyn_cast<ConstantInt>(allocation.getArgOperand(SharedBytes));
  if (!descriptorBytes || !sharedBytes)
    return false;
  WARPSTACK_TRACE(NumPlaced, allocation.getFunction()->getName());
  uint64_t sharedOffset =
      sizeof(TaskHeader) +
      alignTo<sizeof(void *)>(descriptorBytes->getZExtValue());

  Value *memory = addEscapingLocal(*allocation.getFunction(),
                                   sharedOffset + sharedBytes->getZExtValue(),
                                   Align::Of<TaskHeader>());
  IRBuilder<> builder(&allocation);
  Value *header = builder.CreateAddrSpaceCast(memory, builder.getPtrTy());
  allocation.replaceAllUsesWith(
      callOurs(builder, "__warpstack_place_task", builder.getPtrTy(),
               {header, allocation.getArgOperand(Flags),
                builder.CreatePtrAdd(header, builder.getInt64(sharedOffset)),
                allocation.getArgOperand(Body)}));
  allocation.eraseFromParent();
  return true;
}

} // namespace

void replaceTasks(Module &module, const Target &target) {
  bool runsTasks = vacateRoutines(module, TaskRoutines);
  if (!vacateRoutines(module, OtherRoutines) && !runsTasks)
    return;
  if (Function *allocator = module.getFunction("__kmpc_omp_task_alloc"))
    for (User *user : make_early_inc_range(allocator->users()))
      if (auto *call = dyn_cast<CallInst>(user); call && !placeInFrame(*call))
        return reportMismatch(module, Workaround,
                              "the size of a task is not constant");
  linkDeviceLibrary(module, target.openMpPatches().tasks);
  if (runsTasks)
    linkRegions(module, target, Workaround);
}

} // namespace warpstack
