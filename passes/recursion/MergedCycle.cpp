// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For members f and g, where only f is called from outside:
//
//   result merged(f's parameters, sp, limit) {
//     f_arguments = parameters; goto enter_f;
//   enter_f: f_result = inlined f(f_arguments); returned_f: ...
//   enter_g: g_result = inlined g(g_arguments); returned_g: ...
//   }
//
// If several are called from outside, a first parameter selects one. They share
// the other parameters, and the result is a structure with a field for each
// type.
#include "passes/recursion/MergedCycle.h"

#include "passes/frames/FrameLowering.h"
#include "passes/support/LiveValues.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr unsigned StackParameters = 2;

unsigned ownParameters(const Function &member) {
  return member.arg_size() - StackParameters;
}

/// The first place of that type from `first` on that is not taken, or a new
/// one.
unsigned placeAmong(SmallVectorImpl<Type *> &places, Type *type,
                    unsigned first = 0, ArrayRef<unsigned> taken = {}) {
  for (unsigned place = first; place < places.size(); ++place)
    if (places[place] == type && !is_contained(taken, place))
      return place;
  places.push_back(type);
  return places.size() - 1;
}

class Merger {
public:
  Merger(ArrayRef<LoopMember> sources, EntrySupport &support)
      : sources(sources), support(support),
        module(*sources.front().function->getParent()),
        builder(module.getContext()) {}

  MergedCycle run() {
    findCalls();
    createFunction();
    findInvariantArguments();
    for (const LoopMember &source : sources)
      addMember(source);
    addEntries();
    for (auto [number, entry] : enumerate(entries))
      for (CallInst *call : entry.calls)
        redirect(*call, number);
    for (auto [source, member] : zip(sources, cycle.members))
      inlineMember(*source.function, member);
    return std::move(cycle);
  }

private:
  /// A member that is called from outside the cycle.
  struct Entry {
    unsigned member;
    std::vector<CallInst *> calls;
    /// Where its own are among those of the merged function.
    SmallVector<unsigned> parameters = {};
    unsigned resultField = 0;
  };

  bool hasSelector() const { return entries.size() > 1; }

  void findCalls() {
    SmallPtrSet<const Function *, 8> members;
    for (const LoopMember &source : sources)
      members.insert(source.function);
    for (auto [index, source] : enumerate(sources)) {
      Entry entry = {static_cast<unsigned>(index), {}};
      for (User *user : source.function->users()) {
        auto *call = cast<CallInst>(user);
        (members.contains(call->getFunction()) ? innerCalls : entry.calls)
            .push_back(call);
      }
      if (!entry.calls.empty())
        entries.push_back(entry);
    }
    if (entries.empty())
      entries.push_back({0, {}});
  }

  void createFunction() {
    SmallVector<Type *> parameters, results;
    if (hasSelector())
      parameters.push_back(builder.getInt32Ty());
    for (Entry &entry : entries) {
      FunctionType *type = sources[entry.member].function->getFunctionType();
      for (Type *parameter : type->params().drop_back(StackParameters))
        entry.parameters.push_back(
            placeAmong(parameters, parameter, hasSelector(), entry.parameters));
      Type *result = type->getReturnType();
      entry.resultField = placeAmong(
          results,
          hasSelector() && result->isVoidTy() ? builder.getInt32Ty() : result);
    }
    parameters.append(StackParameters, support.stackPointerType());

    Function &first = *sources[entries.front().member].function;
    Type *result = hasSelector() ? StructType::get(module.getContext(), results)
                                 : results.front();
    Function *merged =
        Function::Create(FunctionType::get(result, parameters, false),
                         GlobalValue::InternalLinkage, "", module);
    merged->takeName(&first);
    merged->addFnAttrs(
        AttrBuilder(module.getContext(), first.getAttributes().getFnAttrs())
            .removeAttribute(Attribute::NoReturn)
            .removeAttribute(Attribute::AllocSize));
    cycle.function = merged;
    cycle.stack = {merged->getArg(parameters.size() - 2),
                   merged->getArg(parameters.size() - 1)};

    builder.SetInsertPoint(newBlock("entry"));
    describeToDebugger();
    cycle.returnedFrom =
        addVariable(*cycle.function, support.stackPointerType());
    cycle.limit = addVariable(*cycle.function, support.stackPointerType());
  }

  /// The members' locations become inlined ones, which need a function.
  void describeToDebugger() {
    for (const LoopMember &source : sources) {
      DISubprogram *member = source.function->getSubprogram();
      if (!member)
        continue;
      DIBuilder debugInfo(module, /*AllowUnresolved=*/false, member->getUnit());
      DISubprogram *merged = debugInfo.createFunction(
          member->getFile(), cycle.function->getName(), "", member->getFile(),
          member->getLine(),
          debugInfo.createSubroutineType(debugInfo.getOrCreateTypeArray({})),
          member->getScopeLine(), DINode::FlagArtificial,
          DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
      debugInfo.finalizeSubprogram(merged);
      cycle.function->setSubprogram(merged);
      builder.SetCurrentDebugLocation(
          DILocation::get(module.getContext(), member->getLine(), 0, merged));
      return;
    }
  }

  /// Finds the parameters that only ever hold one parameter of the merged
  /// function, such as the array that a search walks. They need no saving.
  void findInvariantArguments() {
    auto meet = [&](const Argument *parameter, Value *value) {
      auto [known, isNew] = invariant.try_emplace(parameter, value);
      if (isNew || !known->second || known->second == value)
        return isNew;
      known->second = nullptr;
      return true;
    };
    for (const LoopMember &source : sources) {
      Function &member = *source.function;
      meet(member.getArg(ownParameters(member)), nullptr);
      meet(member.getArg(ownParameters(member) + 1), nullptr);
    }
    for (const Entry &entry : entries) {
      Function &member = *sources[entry.member].function;
      for (unsigned index = 0; index < ownParameters(member); ++index)
        meet(member.getArg(index),
             cycle.function->getArg(entry.parameters[index]));
    }
    for (bool changed = true; std::exchange(changed, false);)
      for (CallInst *call : innerCalls)
        for (auto [parameter, value] :
             zip(call->getCalledFunction()->args(), call->args())) {
          auto *passedOn = dyn_cast<Argument>(value);
          if (!passedOn || invariant.contains(passedOn))
            changed |= meet(&parameter, invariant.lookup(passedOn));
        }
  }

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(module.getContext(), name, cycle.function);
  }

  void addMember(const LoopMember &source) {
    Function &function = *source.function;
    MergedMember &member = cycle.members.emplace_back();
    member.source = &source;
    member.placeholder = Function::Create(
        function.getFunctionType(), GlobalValue::ExternalLinkage, "", module);
    member.enter = newBlock("enter");
    member.returned = newBlock("returned");

    builder.SetInsertPoint(member.enter);
    SmallVector<Value *> arguments;
    for (Argument &parameter : function.args()) {
      Value *fixed = invariant.lookup(&parameter);
      bool isLimit = parameter.getArgNo() == ownParameters(function) + 1;
      AllocaInst *variable =
          isLimit ? cycle.limit
          : fixed ? nullptr
                  : addVariable(*cycle.function, parameter.getType());
      member.arguments.push_back(variable);
      arguments.push_back(
          fixed ? fixed : builder.CreateLoad(parameter.getType(), variable));
    }
    member.stackPointer = cast<Instruction>(arguments[ownParameters(function)]);
    member.limit = cast<Instruction>(arguments.back());
    Value *result = builder.CreateCall(&function, arguments);
    if (!result->getType()->isVoidTy()) {
      member.result = addVariable(*cycle.function, result->getType());
      builder.CreateStore(result, member.result);
    }
    builder.CreateStore(member.stackPointer, cycle.returnedFrom);
    builder.CreateBr(member.returned);
    builder.SetInsertPoint(member.returned);
    builder.CreateUnreachable();
  }

  void addEntries() {
    Function &merged = *cycle.function;
    SwitchInst *select = nullptr;
    for (auto [number, entry] : enumerate(entries)) {
      MergedMember &member = cycle.members[entry.member];
      BasicBlock *start = newBlock("start");
      builder.SetInsertPoint(&merged.getEntryBlock());
      if (select)
        select->addCase(builder.getInt32(number), start);
      else if (hasSelector())
        select = builder.CreateSwitch(merged.getArg(0), start);
      else
        builder.CreateBr(start);

      builder.SetInsertPoint(start);
      builder.SetInsertPoint(builder.CreateBr(member.enter));
      unsigned count = ownParameters(*member.source->function);
      for (unsigned index = 0; index < count; ++index)
        if (member.arguments[index])
          builder.CreateStore(merged.getArg(entry.parameters[index]),
                              member.arguments[index]);
      member.start = start;
      addExit(member, entry.resultField);
    }
  }

  void addExit(MergedMember &member, unsigned field) {
    member.exit = newBlock("exit");
    builder.SetInsertPoint(member.exit);
    Value *result = member.result
                        ? builder.CreateLoad(member.result->getAllocatedType(),
                                             member.result)
                        : nullptr;
    if (hasSelector()) {
      Value *all = PoisonValue::get(cycle.function->getReturnType());
      result = result ? builder.CreateInsertValue(all, result, field) : all;
    }
    result ? builder.CreateRet(result) : builder.CreateRetVoid();
  }

  void redirect(CallInst &call, unsigned number) {
    const Entry &entry = entries[number];
    SmallVector<Value *> arguments;
    for (Argument &parameter : cycle.function->args())
      arguments.push_back(PoisonValue::get(parameter.getType()));
    IRBuilder<> caller(&call);
    if (hasSelector())
      arguments.front() = caller.getInt32(number);
    for (auto [place, value] : zip(entry.parameters, call.args()))
      arguments[place] = value;
    std::copy(call.arg_end() - StackParameters, call.arg_end(),
              arguments.end() - StackParameters);
    Value *result = caller.CreateCall(cycle.function, arguments);
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(
          hasSelector() ? caller.CreateExtractValue(result, entry.resultField)
                        : result);
    call.eraseFromParent();
  }

  void inlineMember(Function &function, MergedMember &member) {
    // The inliner would copy by-value arguments again, and turn `noalias` into
    // claims about the whole loop.
    function.setAttributes({});
    function.setCallingConv(CallingConv::C);
    dropAliasMetadata(function);
    CallInst *own = nullptr;
    for (User *user : to_vector(function.users())) {
      auto *call = cast<CallInst>(user);
      if (call->getParent() == member.enter)
        own = call;
      else
        call->setCalledFunction(member.placeholder);
    }
    InlineFunctionInfo inlining;
    InlineResult result = InlineFunction(*own, inlining);
    if (!result.isSuccess()) {
      module.getContext().emitError(
          "warpstack: cannot turn the recursion in " + member.source->site +
          " into a loop: " + result.getFailureReason());
      return;
    }
    function.eraseFromParent();
  }

  const ArrayRef<LoopMember> sources;
  EntrySupport &support;
  Module &module;
  IRBuilder<> builder;

  MergedCycle cycle = {};
  std::vector<Entry> entries;
  std::vector<CallInst *> innerCalls;
  /// Null where the parameter varies.
  DenseMap<const Argument *, Value *> invariant;
};

} // namespace

MergedCycle mergeCycle(ArrayRef<LoopMember> members, EntrySupport &support) {
  return Merger(members, support).run();
}

} // namespace warpstack
