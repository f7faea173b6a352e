// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/workarounds/OpenMpRuntime.h"

#include "entry-abi/OpenMpState.h"
#include "passes/frames/Prepare.h"
#include "passes/libraries/DeviceLibrary.h"
#include "passes/workarounds/Switch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr uint32_t WarpSize = 32;

void reportMissing(Module &module, StringRef workaround, StringRef name) {
  reportMismatch(module, workaround,
                 name + " was not found in OpenMP's runtime");
}

bool isWholeWarpShuffle(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call &&
         call->getCalledOperand()->getName().starts_with(
             "llvm.nvvm.shfl.sync") &&
         match(call->getArgOperand(0), PatternMatch::m_AllOnes());
}

// Outside a parallel region the count is 1, and whole warps take part.
//   lanes = threads - (thread & -32);
//   mask = threads > 1 && lanes < 32 ? (1 << lanes) - 1 : ~0;
void narrowToTeam(CallInst &shuffle, Function &countThreads) {
  IRBuilder<> builder(&shuffle);
  Value *one = builder.getInt32(1);
  Value *threads = builder.CreateCall(&countThreads);
  Value *thread = builder.CreateIntrinsic(
      one->getType(), Intrinsic::nvvm_read_ptx_sreg_tid_x, {});
  Value *lanes =
      builder.CreateSub(threads, builder.CreateAnd(thread, -WarpSize));
  Value *isPartial = builder.CreateAnd(
      builder.CreateICmpUGT(threads, one),
      builder.CreateICmpULT(lanes, builder.getInt32(WarpSize)));
  shuffle.setArgOperand(
      0, builder.CreateSelect(
             isPartial, builder.CreateSub(builder.CreateShl(one, lanes), one),
             shuffle.getArgOperand(0)));
}

bool hasKnownLayout(const GlobalVariable &team) {
  using abi::openmp::Team;
  auto *type = dyn_cast<StructType>(team.getValueType());
  const uint64_t offsets[] = {offsetof(Team, controls), offsetof(Team, size),
                              offsetof(Team, hasThreadStates),
                              offsetof(Team, region)};
  return type &&
         llvm::equal(
             team.getDataLayout().getStructLayout(type)->getMemberOffsets(),
             offsets);
}

} // namespace

// Its name ends in the version of OpenMP that it was last changed for.
bool isParallelRoutine(const Function &function) {
  StringRef name = function.getName();
  return name.consume_front("__kmpc_parallel_") && all_of(name, isDigit);
}

Function *findParallelRoutine(Module &module) {
  auto found = find_if(module, isParallelRoutine);
  return found == module.end() || found->isDeclaration() ? nullptr : &*found;
}

Function *findDefinition(Module &module, StringRef name) {
  Function *function = module.getFunction(name);
  return function && !function->isDeclaration() ? function : nullptr;
}

bool mayBeCalled(const Function *routine) {
  return routine && (!routine->hasLocalLinkage() ||
                     any_of(routine->users(), [](const User *user) {
                       auto *call = dyn_cast<Instruction>(user);
                       return !call || !isOpenMpRuntime(*call->getFunction());
                     }));
}

SmallVector<Function *> withCallers(ArrayRef<Function *> functions,
                                    const Target &target) {
  if (functions.empty())
    return {};
  std::vector<Function *> kernels = target.kernels(*functions[0]->getParent());
  SmallPtrSet<Function *, 8> seen(kernels.begin(), kernels.end());
  seen.insert(functions.begin(), functions.end());
  SmallVector<Function *> found(functions);
  for (size_t next = 0; next < found.size(); ++next)
    for (User *user : found[next]->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && seen.insert(call->getFunction()).second)
        found.push_back(call->getFunction());
  return found;
}

CallInst *callOurs(IRBuilderBase &builder, StringRef name, Type *result,
                   ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(
      result, to_vector(map_range(arguments, std::mem_fn(&Value::getType))),
      /*isVarArg=*/false);
  CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type),
      arguments);
  call->setConvergent();
  return call;
}

void letCalleesUseLocals(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getTailCallKind() == CallInst::TCK_Tail)
      call->setTailCall(false);
}

AllocaInst *addEscapingLocal(Function &function, uint64_t bytes,
                             Align alignment) {
  letCalleesUseLocals(function);
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst *local =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  local->setAlignment(alignment);
  return local;
}

void precedeBarriers(Module &module, StringRef ours) {
  for (StringRef name : BarrierRoutines) {
    Function *barrier = findDefinition(module, name);
    if (!barrier)
      continue;
    IRBuilder<> builder(
        &*barrier->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *isDone = callOurs(builder, ours, builder.getInt1Ty());
    Type *result = barrier->getReturnType();
    ReplaceInstWithInst(
        SplitBlockAndInsertIfThen(isDone, builder.GetInsertPoint(), true),
        ReturnInst::Create(module.getContext(),
                           result->isVoidTy() ? nullptr
                                              : ConstantInt::get(result, 0)));
  }
}

void narrowShufflesToTeam(Module &module, StringRef workaround) {
  constexpr char CountThreads[] = "omp_get_num_threads";
  Function *countThreads = findDefinition(module, CountThreads);
  for (Function &function : make_filter_range(module, isOpenMpRuntime))
    for (Instruction &instruction : instructions(function)) {
      if (!isWholeWarpShuffle(instruction))
        continue;
      if (!countThreads)
        return reportMissing(module, workaround, CountThreads);
      narrowToTeam(cast<CallInst>(instruction), *countThreads);
    }
}

bool vacateRoutines(Module &module, ArrayRef<StringLiteral> names) {
  if (!module.getNamedGlobal("__omp_rtl_device_environment"))
    return false;
  bool isAnyCalled = false;
  for (StringRef name : names)
    if (Function *routine = module.getFunction(name);
        mayBeCalled(routine) && !routine->use_empty()) {
      routine->deleteBody();
      routine->setComdat(nullptr);
      routine->setAttributes({});
      isAnyCalled = true;
    }
  return isAnyCalled;
}

// Where the module has its own copy of the runtime, ours must use that copy.
// The linker binds nothing to a symbol that is internal.
void linkBesideRuntime(Module &module, StringRef bitcode,
                       ArrayRef<StringRef> used, StringRef workaround) {
  const Function *start = module.getFunction("__kmpc_target_init");
  bool hasOwnCopy = start && start->hasLocalLinkage();
  SmallVector<GlobalValue *> copies;
  for (StringRef name : used) {
    GlobalValue *symbol = module.getNamedValue(name);
    if (hasOwnCopy && (!symbol || symbol->isDeclaration()))
      return reportMissing(module, workaround, name);
    if (symbol && symbol->hasLocalLinkage())
      copies.push_back(symbol);
  }
  for (GlobalValue *copy : copies)
    copy->setLinkage(GlobalValue::ExternalLinkage);
  linkDeviceLibrary(module, bitcode);
  for (GlobalValue *copy : copies)
    copy->setLinkage(GlobalValue::InternalLinkage);
}

void linkRegions(Module &module, const Target &target, StringRef workaround) {
  const GlobalVariable *team = module.getNamedGlobal(WARPSTACK_OPENMP_TEAM);
  if (!team || !hasKnownLayout(*team))
    return reportMissing(module, workaround, "a team's state");
  linkBesideRuntime(module, target.openMpPatches().regions,
                    {WARPSTACK_OPENMP_TEAM, WARPSTACK_OPENMP_THREADS,
                     WARPSTACK_OPENMP_IS_SPMD, WARPSTACK_OPENMP_POP_STATE},
                    workaround);
}

} // namespace warpstack
