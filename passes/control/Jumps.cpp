// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/control/Jumps.h"

#include "entry-abi/Jumps.h"
#include "passes/frames/Prepare.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/Changed.h"
#include "passes/support/Trace.h"
#include "passes/support/WholeProgram.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-jumps"
STATISTIC(NumFunctions, "Functions that a longjmp may leave or land in");

namespace warpstack {
namespace {

bool isAmong(ArrayRef<const char *> names, const Value *value) {
  const auto *function = dyn_cast<Function>(value);
  return function && function->isDeclaration() &&
         is_contained(names,
                      GlobalValue::dropLLVMManglingEscape(function->getName()));
}

bool setsJump(const CallBase &call) {
  return isAmong(abi::SetJumpNames, call.getCalledOperand()) &&
         call.arg_size() >= 1 && call.getType()->isIntegerTy(32);
}

/// The functions that a jump may leave.
class JumpingFunctions {
public:
  JumpingFunctions(Module &module, const Target &target) {
    for (const Function *kernel : target.kernels(module))
      kernels.insert(kernel);
    for (Function &function : module)
      if (!function.use_empty() && isAmong(abi::LongJumpNames, &function))
        all.insert(&function);
    for (size_t next = 0; next < all.size(); ++next) {
      Function &function = *all[next];
      if (isOutermost(function))
        continue;
      for (User *user : function.users())
        if (auto *call = dyn_cast<CallBase>(user);
            call && call->getCalledOperand() == &function)
          all.insert(call->getFunction());
      if (function.hasAddressTaken(nullptr, false, true,
                                   /*IgnoreLLVMUsed=*/true, false,
                                   /*IgnoreCastedDirectCall=*/true) &&
          !std::exchange(pointersMayJump, true))
        addPointerCallers(module);
    }
  }

  ArrayRef<Function *> functions() const { return all.getArrayRef(); }

  /// No jump may leave a kernel or a region.
  bool isOutermost(const Function &function) const {
    return kernels.contains(&function) || isOpenMpCallback(function);
  }

  bool mayJump(const CallBase &call) const {
    auto *callee = dyn_cast<Function>(call.getCalledOperand());
    return callee ? all.contains(callee) && !isOutermost(*callee)
                  : pointersMayJump && call.isIndirectCall();
  }

private:
  void addPointerCallers(Module &module) {
    auto callsPointer = [](Instruction &instruction) {
      auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isIndirectCall();
    };
    for (Function &function : module)
      if (isAmong(abi::CallingBackNames, &function) ||
          (!isOpenMpRuntime(function) &&
           any_of(instructions(function), callsPointer)))
        all.insert(&function);
  }

  SmallPtrSet<const Function *, 8> kernels;
  SetVector<Function *> all;
  bool pointersMayJump = false;
};

/// What no longer holds of a function or a call that a jump returns through.
template <typename Callable>
void dropPromises(Callable &callable) {
  AttributeMask stale;
  for (Attribute::AttrKind kind :
       {Attribute::NoReturn, Attribute::Memory, Attribute::Speculatable})
    stale.addAttribute(kind);
  callable.removeFnAttrs(stale);
  callable.removeRetAttrs(AttributeFuncs::getUBImplyingAttributes());
}

class FunctionLowering {
public:
  FunctionLowering(Function &function, const JumpingFunctions &jumping)
      : function(function), module(*function.getParent()), jumping(jumping),
        builder(function.getContext()) {}

  void run() {
    WARPSTACK_TRACE(NumFunctions, function.getName());
    std::vector<CallInst *> sets, calls;
    bool allocates = false;
    for (Instruction &instruction : instructions(function)) {
      auto *local = dyn_cast<AllocaInst>(&instruction);
      allocates |= local && !local->isStaticAlloca();
      // A jump leaves such memory to the end of the function.
      if (CallInst *scoped = asScopedAllocation(&instruction);
          scoped && !isa<Constant>(scoped->getArgOperand(0)) &&
          !function.hasFnAttribute(Attribute::AlwaysInline))
        function.addFnAttr(Attribute::NoInline);
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && setsJump(*call))
        sets.push_back(call);
      else if (call && jumping.mayJump(*call))
        calls.push_back(call);
    }
    dropPromises(function);
    function.addFnAttr(ChangedAttribute);
    enter(/*hasLanding=*/!sets.empty());
    BasicBlock *start =
        function.getEntryBlock().splitBasicBlock(errnoAddress->getNextNode());
    for (CallInst *call : sets)
      replaceSetJump(*call, allocates);
    df_iterator_default_set<BasicBlock *> afterSetJump;
    for (const Site &site : sites)
      for ([[maybe_unused]] BasicBlock *block :
           depth_first_ext(site.retry, afterSetJump)) {
      }
    std::vector<bool> mayLand;
    mayLand.reserve(calls.size());
    for (CallInst *call : calls)
      mayLand.push_back(afterSetJump.contains(call->getParent()));

    BasicBlock *leave = makeExit();
    BasicBlock *arrive = sites.empty() ? leave : makeDispatch(*leave);
    for (size_t index = 0; index < calls.size(); ++index)
      checkAfter(*calls[index], mayLand[index] ? *arrive : *leave);
    if (function.hasAddressTaken() && !jumping.isOutermost(function))
      branchOnJump(function.getEntryBlock(), *leave, *start);
    if (!sites.empty())
      repairValues();
    removeUnreachableBlocks(function);
  }

private:
  struct Site {
    BasicBlock *retry;
    /// The stack pointer there, if it ever moves.
    Value *stack;
  };

  void enter(bool hasLanding) {
    BasicBlock &entry = function.getEntryBlock();
    // A call among them would leave the rest in another block.
    for (Instruction &instruction : make_early_inc_range(drop_begin(entry)))
      if (auto *local = dyn_cast<AllocaInst>(&instruction);
          local && local->isStaticAlloca())
        local->moveBefore(entry, entry.begin());
    builder.SetInsertPointPastAllocas(&function);
    if (DISubprogram *scope = function.getSubprogram())
      builder.SetCurrentDebugLocation(
          DILocation::get(function.getContext(), 0, 0, scope));
    if (hasLanding) {
      AllocaInst *local = builder.CreateAlloca(
          ArrayType::get(builder.getInt32Ty(),
                         sizeof(abi::JumpLanding) / sizeof(int32_t)),
          nullptr, "landing");
      landing = builder.CreateAddrSpaceCast(local, builder.getPtrTy());
      builder.CreateStore(builder.getInt32(0), landing);
    }
    errnoAddress = builder.CreateCall(module.getOrInsertFunction(
        abi::ErrnoLocationSymbol, builder.getPtrTy()));
  }

  void replaceSetJump(CallInst &call, bool allocates) {
    builder.SetInsertPoint(&call);
    Value *stack = allocates ? builder.CreateStackSave() : nullptr;
    sites.push_back(
        {call.getParent()->splitBasicBlock(&call, "setjmp"), stack});
    builder.SetInsertPoint(&call);
    call.replaceAllUsesWith(builder.CreateCall(
        module.getOrInsertFunction(abi::LandJumpSymbol, builder.getInt32Ty(),
                                   builder.getPtrTy(), builder.getPtrTy(),
                                   builder.getInt32Ty()),
        {call.getArgOperand(0), landing, builder.getInt32(sites.size())}));
    call.eraseFromParent();
  }

  BasicBlock *startBlock(const char *name) {
    builder.SetInsertPoint(
        BasicBlock::Create(function.getContext(), name, &function));
    return builder.GetInsertBlock();
  }

  BasicBlock *makeExit() {
    BasicBlock *block = startBlock("longjmp.leave");
    if (jumping.isOutermost(function)) {
      builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
      builder.CreateUnreachable();
    } else if (Type *result = function.getReturnType(); result->isVoidTy()) {
      builder.CreateRetVoid();
    } else {
      builder.CreateRet(Constant::getNullValue(result));
    }
    return block;
  }

  BasicBlock *makeDispatch(BasicBlock &leave) {
    BasicBlock *block = startBlock("longjmp.arrive");
    SwitchInst *choice = builder.CreateSwitch(
        builder.CreateLoad(builder.getInt32Ty(), landing), &leave);
    for (const Site &site : sites) {
      choice->addCase(builder.getInt32(choice->getNumCases() + 1),
                      startBlock("longjmp.land"));
      if (site.stack)
        builder.CreateStackRestore(site.stack);
      builder.CreateBr(site.retry);
    }
    return block;
  }

  //   call();
  //   if (errno == JumpingErrno) goto onJump;
  void checkAfter(CallInst &call, BasicBlock &onJump) {
    dropPromises(call);
    if (call.isTailCall())
      call.setTailCallKind(CallInst::TCK_None);
    BasicBlock *block = call.getParent();
    branchOnJump(*block, onJump, *block->splitBasicBlock(call.getNextNode()));
  }

  void branchOnJump(BasicBlock &block, BasicBlock &onJump, BasicBlock &rest) {
    block.getTerminator()->eraseFromParent();
    builder.SetInsertPoint(&block);
    Value *error = builder.CreateLoad(builder.getInt32Ty(), errnoAddress,
                                      /*isVolatile=*/true);
    builder.CreateCondBr(
        builder.CreateICmpEQ(error, builder.getInt32(abi::JumpingErrno)),
        &onJump, &rest,
        MDBuilder(block.getContext()).createUnlikelyBranchWeights());
  }

  /// With the new edges, a value may no longer dominate its uses.
  void repairValues() {
    DominatorTree tree(function);
    std::vector<Instruction *> values;
    for (Instruction &value : instructions(function))
      if (any_of(value.uses(),
                 [&](const Use &use) { return !tree.dominates(&value, use); }))
        values.push_back(&value);
    std::vector<AllocaInst *> variables;
    variables.reserve(values.size());
    for (Instruction *value : values)
      variables.push_back(DemoteRegToStack(*value));
    PromoteMemToReg(variables, tree);
  }

  Function &function;
  Module &module;
  const JumpingFunctions &jumping;
  IRBuilder<> builder;
  Instruction *errnoAddress = nullptr;
  Value *landing = nullptr;
  std::vector<Site> sites;
};

void replaceLongJump(Function &function) {
  IRBuilder<> builder(function.getContext());
  function.replaceAllUsesWith(
      function.getParent()
          ->getOrInsertFunction(abi::StartJumpSymbol, builder.getVoidTy(),
                                builder.getPtrTy(), builder.getInt32Ty())
          .getCallee());
  function.eraseFromParent();
}

/// OpenMP's optimizer forwards stores as if setjmp returned once, even volatile
/// ones, and at times after the edges of a jump have been added.
void keepUnoptimized(Function &function) {
  for (Attribute::AttrKind kind :
       {Attribute::AlwaysInline, Attribute::OptimizeForSize,
        Attribute::MinSize})
    function.removeFnAttr(kind);
  function.addFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::NoInline);
}

} // namespace

void lowerJumps(Module &module, const Target &target, Scope scope) {
  SetVector<Function *> changed;
  for (Function &function : module)
    if (isAmong(abi::SetJumpNames, &function))
      for (User *user : function.users())
        if (auto *call = dyn_cast<CallInst>(user); call && setsJump(*call))
          changed.insert(call->getFunction());
  for (Function *function : changed)
    keepUnoptimized(*function);
  if (scope != Scope::LinkedProgram && !isWholeProgram())
    return;

  JumpingFunctions jumping(module, target);
  changed.insert(jumping.functions().begin(), jumping.functions().end());
  // A call of one that still seemed never to return would lose its check.
  for (Function *function : jumping.functions())
    dropPromises(*function);
  for (Function *function : changed)
    if (!function->isDeclaration())
      FunctionLowering(*function, jumping).run();
  for (Function *function : changed)
    if (isAmong(abi::LongJumpNames, function))
      replaceLongJump(*function);
}

} // namespace warpstack
