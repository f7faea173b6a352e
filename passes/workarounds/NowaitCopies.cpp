// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A `nowait` region is a task. Clang 19 gives it the addresses of the original
// firstprivate arrays, structures and wide scalars, which may have changed or
// gone by the time that it runs. So the task gets room for copies:
//
//     task = __kmpc_omp_target_task_alloc(..., bytes + sizes[i], ...);
//     memcpy(task + bytes, pointers[i], sizes[i]);
//     bases[i] = pointers[i] = task + bytes;
//     ... Clang's code, which copies those three arrays into the task
#include "passes/support/Diagnostics.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/MapTypes.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-nowait-copies"
STATISTIC(NumCopies, "Objects that are copied into a task");

namespace warpstack {
namespace {

constexpr char DoneMark[] = "warpstack.has_copies";
/// Of __kmpc_omp_target_task_alloc.
enum Argument { TaskBytes = 3, TaskEntry = 5 };
/// libomptarget aligns its own copy as the host's is, up to this.
constexpr uint64_t CopyAlignment = 16;

/// The entry calls a function that holds the launch, unless that is inlined.
const ConstantDataArray *findMapTypes(const Function &entry, int depth = 1) {
  for (const Instruction &instruction : instructions(entry))
    for (const Value *operand : instruction.operands()) {
      const auto *callee = dyn_cast<Function>(operand);
      if (const ConstantDataArray *types =
              callee && depth ? findMapTypes(*callee, depth - 1)
                              : asMapTypes(operand))
        return types;
    }
  return nullptr;
}

void findCopiesInto(Value &address, SmallVectorImpl<MemCpyInst *> &copies) {
  for (User *user : address.users())
    if (isa<GetElementPtrInst>(user))
      findCopiesInto(*user, copies);
    else if (auto *copy = dyn_cast<MemCpyInst>(user);
             copy && copy->getRawDest() == &address)
      copies.push_back(copy);
}

/// The arrays that describe the region's arguments.
struct Description {
  /// The bases and the pointers, which are the same for copied data.
  SmallVector<Value *, 2> addresses;
  Value *sizes = nullptr;
};

bool isArrayOfAddresses(const Value &array, unsigned count) {
  const auto *local = dyn_cast<AllocaInst>(&array);
  return local &&
         local->getAllocatedType() ==
             ArrayType::get(PointerType::getUnqual(array.getContext()), count);
}

bool holdsSizes(const Value &array) {
  if (array.getName().starts_with(".offload_sizes"))
    return true;
  // Those that are not constant are set in a copy.
  return any_of(array.users(), [&](const User *user) {
    const auto *copy = dyn_cast<MemCpyInst>(user);
    return copy && copy->getRawDest() == &array &&
           copy->getSource()->getName().starts_with(".offload_sizes");
  });
}

Description describe(ArrayRef<MemCpyInst *> copies, unsigned count) {
  Description description;
  for (MemCpyInst *copy : copies) {
    Value *source = copy->getSource();
    if (holdsSizes(*source))
      description.sizes = source;
    // Clang passes these by their first element, and a variable as it is.
    else if (isa<GetElementPtrInst>(copy->getRawSource()) &&
             isArrayOfAddresses(*source, count))
      description.addresses.push_back(source);
  }
  return description;
}

void addCopy(CallBase &task, const Description &description, unsigned index) {
  WARPSTACK_TRACE(NumCopies, "argument " << index << " of a region in "
                                         << task.getFunction()->getName());
  IRBuilder<> builder(&task);
  auto element = [&](Value *array) {
    return builder.CreateConstGEP1_32(builder.getInt64Ty(), array, index);
  };
  Value *bytes =
      builder.CreateLoad(builder.getInt64Ty(), element(description.sizes));
  Value *original = builder.CreateLoad(builder.getPtrTy(),
                                       element(description.addresses.front()));
  Value *offset =
      builder.CreateAnd(builder.CreateAdd(task.getArgOperand(TaskBytes),
                                          builder.getInt64(CopyAlignment - 1)),
                        -CopyAlignment);
  task.setArgOperand(TaskBytes, builder.CreateAdd(offset, bytes));

  builder.SetInsertPoint(task.getNextNode());
  Value *copy = builder.CreatePtrAdd(&task, offset);
  builder.CreateMemCpy(copy, Align(1), original, Align(1), bytes);
  for (Value *array : description.addresses)
    builder.CreateStore(copy, element(array));
}

void addCopies(CallBase &task) {
  auto *entry = dyn_cast<Function>(task.getArgOperand(TaskEntry));
  const ConstantDataArray *types = entry ? findMapTypes(*entry) : nullptr;
  SmallVector<unsigned> copied = findCopiedArguments(types);
  if (copied.empty() || task.hasMetadata(DoneMark))
    return;
  task.setMetadata(DoneMark, MDNode::get(task.getContext(), {}));

  SmallVector<MemCpyInst *> copies;
  findCopiesInto(task, copies);
  // Clang makes room for one element of it, and then copies them all.
  if (any_of(copies, [](const MemCpyInst *copy) {
        return !isa<Constant>(copy->getLength());
      }))
    return reportError(task, "Clang cannot make an array of variable length "
                             "firstprivate in a nowait region; give it a "
                             "constant length, or map it");
  Description description = describe(copies, types->getNumElements());
  if (description.addresses.size() < 2 || !description.sizes ||
      !isa<CallInst>(task))
    return reportMismatch(*task.getModule(), "nowait-copies",
                          "the arguments of a region in " +
                              task.getFunction()->getName() +
                              " were not found");
  for (unsigned index : copied)
    addCopy(task, description, index);
}

} // namespace

void copyDataForDeferredRegions(Module &module) {
  for (CallBase *task : findCalls(module, "__kmpc_omp_target_task_alloc"))
    if (task->arg_size() > TaskEntry)
      addCopies(*task);
}

} // namespace warpstack
