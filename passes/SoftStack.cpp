// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/SoftStack.h"

#include "passes/clang/Languages.h"
#include "passes/entries/BlockLimits.h"
#include "passes/entries/KernelEntry.h"
#include "passes/entries/PooledEntries.h"
#include "passes/entries/Tags.h"
#include "passes/frames/CallChains.h"
#include "passes/frames/FrameLowering.h"
#include "passes/frames/Prepare.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/recursion/BaseCases.h"
#include "passes/recursion/ByValue.h"
#include "passes/recursion/RecursionLoop.h"
#include "passes/support/Changed.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Signatures.h"
#include "passes/support/Trace.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-soft-stacks"
STATISTIC(NumEntries, "Kernels that got an entry");
STATISTIC(NumFrames, "Functions that use the soft stack");
STATISTIC(NumGuards, "Guards on the hardware stack");
STATISTIC(NumLoops, "Recursions that became loops");

namespace warpstack {
namespace {

constexpr char GuardedAttribute[] = "warpstack-guarded";

/// The function now writes memory that its attributes knew nothing of, asks
/// where it runs, and may trap.
void dropInferredAttributes(Function &function, const Target &target) {
  AttributeMask stale;
  for (StringRef mark : target.unusedInputMarks())
    stale.addAttribute(mark);
  for (Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoSync, Attribute::WillReturn,
        Attribute::Speculatable})
    stale.addAttribute(kind);
  function.removeFnAttrs(stale);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallBase>(user))
      call->removeFnAttrs(stale);
}

bool lacksGuard(const Function &function, const StackNeed &need) {
  return need.guardBytes && !function.hasFnAttribute(GuardedAttribute);
}

class ModuleLowering {
public:
  ModuleLowering(Module &module, const Target &target, Scope scope)
      : module(module), target(target), graph(module, target, scope),
        recursion(planRecursion(graph)), needs(graph.nodes().size()),
        functions(graph.nodes().size()), support(module, target) {}

  void run() {
    for_each(recursion.loops, testBaseCasesInCallers);
    if (!planFrames())
      return;
    planGuards();
    propagateNeeds(graph, needs);
    CallChains chains(graph, needs);
    giveStacksToConstructors(
        module,
        [&](const Function &function) {
          return function.isDeclarationForLinker()
                     ? nullptr
                     : &needs[graph[function].index].reach;
        },
        support);

    releaseWhereThreadsEnd();
    changeSignatures();
    SharedParts parts(module,
                      count_if(graph.nodes(), [&](const CallNode &node) {
                        return node.isKernel && functions[node.index];
                      }));
    for (const CallNode &node : graph.nodes())
      if (functions[node.index])
        lowerFunction(node, parts);
    replaceOldFunctions();
    for (const Component &loop : recursion.loops)
      chains.setRecordBytes(loop, makeLoop(loop));
    support.finishCheckSites(
        [&](StringRef site) { return chains.extend(site); });
    support.link();
    finishKernels();
    removeScopedAllocationFunctions(module);
  }

private:
  /// Returns false after an error.
  bool planFrames() {
    std::vector<FrameSurvey> surveys(needs.size());
    for (const CallNode &node : graph.nodes()) {
      if (!node.function)
        continue;
      Function &function = *node.function;
      RecursionPlan::Kind kind = recursion.kinds[node.index];
      StackNeed &need = needs[node.index];
      need.site = describeSite(function);
      need.isLoop = kind == RecursionPlan::Kind::Loop;
      if (need.isLoop)
        copyByValueArguments(function);
      bool isRecursive = kind != RecursionPlan::Kind::None &&
                         !function.hasFnAttribute(GuardedAttribute);
      surveys[node.index] = surveyFrame(
          function, isRecursive ? SurveyKind::Recursive : SurveyKind::Plain);
      for_each(surveys[node.index].moved, remarkOnMove);
    }
    if (any_of(surveys, std::mem_fn(&FrameSurvey::hasErrors)))
      return false;
    for (const CallNode &node : graph.nodes())
      if (node.function) {
        StackNeed &need = needs[node.index];
        need.frame = layOutFrame(*node.function, surveys[node.index]);
        // A loop's saves are not interleaved.
        need.frameUse = need.isLoop ? FrameUse{.escapes = true}
                                    : findFrameUse(*node.function, need.frame);
      }
    return true;
  }

  /// With the registers that it saves and spills, which come later.
  uint64_t guessFrameBytes(const CallNode &node) const {
    return needs[node.index].frame.hardwareBytes +
           (node.function && node.function->hasOptNone() ? 256 : 128);
  }

  void planGuards() {
    for (const Component &cycle : recursion.guarded) {
      uint64_t largest = 0, trip = 0;
      for (const CallNode *node : cycle.nodes) {
        largest = std::max(largest, needs[node->index].frame.hardwareBytes);
        trip += guessFrameBytes(*node);
      }
      for (const CallNode *node : cycle.nodes) {
        needs[node->index].guardBytes = largest;
        needs[node->index].tripBytes = trip;
      }
    }
    // The other unit's frame is taken to be like this one.
    for (const CallNode *node : recursion.exits)
      if (StackNeed &need = needs[node->index]; !need.guardBytes) {
        need.guardBytes = need.frame.hardwareBytes;
        need.tripBytes = 2 * guessFrameBytes(*node);
      }
  }

  void releaseWhereThreadsEnd() {
    for (const CallNode &node : graph.nodes())
      if (node.endsThread && needs[node.index].grows)
        releaseBeforeExits(*node.function, target, support);
  }

  /// The thread's stack, for a function whose caller does not pass it.
  Stack lookUpStack(IRBuilderBase &builder, const StackNeed &need) {
    Stack stack = support.lookUpStack(builder, need.site);
    return need.followsInCheck()
               ? stack
               : Checks{support, need.grows, need.publishes()}.follow(builder,
                                                                      stack);
  }

  /// Fills `functions` with the bodies that need rewriting.
  void changeSignatures() {
    TagWriter tags(module, target);
    for (const CallNode &node : graph.nodes()) {
      if (!node.function)
        continue;
      Function &function = *node.function;
      const StackNeed &need = needs[node.index];
      if (needsEntry(need.reach) || (need.reach.endsThread && need.grows)) {
        dropInferredAttributes(function, target);
        function.addFnAttr(ChangedAttribute);
      }
      // This lets AMD's back end find a bound for the hardware stack.
      if (need.takesStack && !need.reach.meetsGuard &&
          !need.reach.looksUpStack && !isOpenMpRuntime(function))
        function.setDoesNotRecurse();
      if (need.frame.pushes.empty())
        removeStackSaves(function);

      if (node.isKernel)
        functions[node.index] = changeKernel(function, need, tags);
      else if (need.takesStack && node.hasDirectCallers)
        functions[node.index] = addStackParameters(function, need);
      else if (need.takesStack || lacksGuard(function, need))
        functions[node.index] = &function;
    }
    tags.finish();
  }

  Function *addStackParameters(Function &function, const StackNeed &need) {
    Function &body =
        moveBody(function, {{support.stackPointerType(), "sp"},
                            {support.stackPointerType(), "limit"}});
    bodies[&function] = {&body, &need};
    return &body;
  }

  Function *changeKernel(Function &kernel, const StackNeed &need,
                         TagWriter &tags) {
    if (hasTag(kernel)) {
      if (need.takesStack)
        reportError(kernel, "this kernel got its entry before it was linked "
                            "with code that needs a soft stack; run the "
                            "plugin on every unit, or only after linking");
      return nullptr;
    }
    tags.add(kernel, need.reach);
    if (!needsEntry(need.reach))
      return nullptr;
    remark(kernel, "Entry",
           "kernel '" + kernel.getName() + "' needs " +
               (need.reach.isUnbounded ? "at least " : "") +
               Twine(need.reach.knownBytes) + " bytes of soft stack a thread" +
               (need.reach.interleaves() ? ", interleaved" : ""));
    WARPSTACK_TRACE(NumEntries, kernel.getName()
                                    << " gets an entry, for "
                                    << need.reach.knownBytes << " known bytes");
    return appendEntryArguments(kernel);
  }

  void lowerFunction(const CallNode &node, SharedParts &parts) {
    Function &function = *functions[node.index];
    StackNeed &need = needs[node.index];
    IRBuilder<> builder(module.getContext());
    moveToPrologue(builder, function);
    if (lacksGuard(function, need)) {
      WARPSTACK_TRACE(NumGuards, function.getName() << " gets a guard");
      function.addFnAttr(GuardedAttribute);
      support.call(
          builder, "guard", builder.getVoidTy(),
          {builder.getInt32(*need.guardBytes), support.site(need.site)});
    }

    Stack stack;
    if (node.isKernel)
      stack = emitEntry(builder, need, parts, support);
    else if (need.takesStack && node.hasDirectCallers)
      stack = {function.getArg(function.arg_size() - 2),
               function.getArg(function.arg_size() - 1)};
    else if (need.takesStack)
      stack = lookUpStack(builder, need);
    if (!need.takesStack)
      return;
    if (node.isKernel && checksInEntry(need))
      need.checkedBytes = 0;
    WARPSTACK_TRACE(NumFrames, need.site << " has a soft frame of "
                                         << need.frame.bytes << " bytes");
    lowerFrame(builder, stack, node.hasUnknownCallers && !node.isKernel, need,
               bodies, support);
  }

  /// Where callers remain that know nothing of the stack, the old function
  /// looks it up for them.
  void replaceOldFunctions() {
    for (const CallNode &node : graph.nodes()) {
      Function *body = bodies.lookup(node.function).function;
      if (!body || node.isKernel)
        continue;
      Function &old = *node.function;
      body->setLinkage(GlobalValue::InternalLinkage);
      if (old.hasLocalLinkage() && old.use_empty()) {
        body->takeName(&old);
        old.eraseFromParent();
        continue;
      }
      body->setName(old.getName() + "$body");
      CallInst &call = defineAsForwarder(old, &old);
      IRBuilder<> builder(&call);
      Stack stack = lookUpStack(builder, needs[node.index]);
      extendCall(call, *body, {stack.pointer, stack.limit});
    }
  }

  void finishKernels() {
    std::vector<Function *> pooled;
    uint64_t sharedBytes = sharedBytesIn(module);
    for (const CallNode &node : graph.nodes()) {
      if (!node.isKernel || !functions[node.index])
        continue;
      const Reach &reach = needs[node.index].reach;
      std::string name = functions[node.index]->getName().str();
      // This may replace the function.
      keepWithinBlockLimits(*functions[node.index], reach, sharedBytes, target);
      Function *kernel = module.getFunction(name);
      if (kernel->hasFnAttribute(CudaAttribute) && !reach.endsThread)
        pooled.push_back(kernel);
    }
    addPooledEntries(pooled, target);
  }

  uint64_t makeLoop(const Component &cycle) {
    std::vector<LoopMember> members;
    members.reserve(cycle.nodes.size());
    for (const CallNode *node : cycle.nodes)
      members.push_back({functions[node->index], needs[node->index].frame.bytes,
                         needs[node->index].site});
    // A guard has counted no window in the frames that it allows.
    const CallNode &first = *cycle.nodes.front();
    uint64_t hardwareBytes = needs[first.index].guardBytes
                                 ? 0
                                 : frameThreshold(*functions[first.index]);
    WARPSTACK_TRACE(NumLoops, members.front().site << " recurses in a loop");
    return turnRecursionIntoLoop(
        members, hardwareBytes,
        {support, /*grows=*/true, needs[first.index].publishes()});
  }

  Module &module;
  const Target &target;
  const CallGraph graph;
  const RecursionPlan recursion;
  // These two are by node index.
  std::vector<StackNeed> needs;
  std::vector<Function *> functions;
  StackBodies bodies;
  EntrySupport support;
};

} // namespace

void lowerSoftStacks(Module &module, const Target &target, Scope scope) {
  ModuleLowering(module, target, scope).run();
}

void previewSoftStacks(Module &module) {
  for (Function &function : module) {
    if (function.isDeclarationForLinker())
      continue;
    for (const MovedLocal &local :
         surveyFrame(function, SurveyKind::Preview).moved) {
      CallInst *scoped = asScopedAllocation(local.allocation);
      if (!scoped || !isOpenMpAllocation(*scoped))
        remarkOnMove(local);
    }
  }
}

} // namespace warpstack
