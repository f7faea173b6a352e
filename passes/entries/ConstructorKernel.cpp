// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/ConstructorKernel.h"

#include "passes/support/Signatures.h"
#include "passes/support/Trace.h"
#include "passes/targets/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-constructors"
STATISTIC(NumConstructors, "Constructors that run in a kernel with an entry");

namespace warpstack {
namespace {

constexpr char KernelName[] = "amdgcn.device.init";

bool needLaunch(const CallGraph &graph, ArrayRef<Function *> constructors) {
  SetVector<const CallNode *> reached;
  for (const Function *constructor : constructors)
    if (!constructor->isDeclaration())
      reached.insert(&graph[*constructor]);
  for (size_t next = 0; next < reached.size(); ++next)
    for (auto [kind, callee] : reached[next]->edges)
      reached.insert(callee);
  return any_of(reached, [](const CallNode *node) {
    return node->usesFiles || node->usesHeap;
  });
}

} // namespace

std::vector<Function *> listConstructors(const GlobalVariable &list) {
  std::vector<std::pair<uint64_t, Function *>> rows;
  for (const Value *operand : list.getInitializer()->operands()) {
    const auto *row = cast<Constant>(operand);
    if (auto *function = dyn_cast<Function>(row->getAggregateElement(1U)))
      rows.emplace_back(
          cast<ConstantInt>(row->getAggregateElement(0U))->getZExtValue(),
          function);
  }
  stable_sort(rows, less_first());
  auto functions = make_second_range(rows);
  return {functions.begin(), functions.end()};
}

void removeConstructors(Module &module,
                        function_ref<bool(const Function &)> isUnwanted) {
  for (const char *name : ConstructorLists) {
    GlobalVariable *list = module.getNamedGlobal(name);
    if (!list || !list->hasInitializer())
      continue;
    std::vector<Constant *> kept;
    for (Value *row : list->getInitializer()->operands())
      if (auto *function =
              dyn_cast<Function>(cast<Constant>(row)->getAggregateElement(1U));
          !function || !isUnwanted(*function))
        kept.push_back(cast<Constant>(row));
    if (kept.size() == list->getInitializer()->getNumOperands())
      continue;
    if (!kept.empty()) {
      auto *type = ArrayType::get(kept.front()->getType(), kept.size());
      (new GlobalVariable(module, type, /*isConstant=*/false,
                          GlobalValue::AppendingLinkage,
                          ConstantArray::get(type, kept)))
          ->takeName(list);
    }
    list->eraseFromParent();
  }
}

void defineConstructorKernel(Module &module, const Target &target,
                             Scope scope) {
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (!list || !list->hasInitializer() || scope != Scope::LinkedProgram ||
      !Triple(module.getTargetTriple()).isAMDGCN() ||
      !module.getModuleFlag("openmp-device") || module.getFunction(KernelName))
    return;
  std::vector<Function *> constructors = listConstructors(*list);
  if (!needLaunch(CallGraph(module, target, scope), constructors))
    return;

  IRBuilder<> builder(module.getContext());
  Function *kernel = Function::Create(
      FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::WeakODRLinkage, KernelName, module);
  kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
  kernel->setVisibility(GlobalValue::ProtectedVisibility);
  kernel->addFnAttr("amdgpu-flat-work-group-size", "1,1");
  kernel->addFnAttr("device-init");
  copyProcessor(*constructors.front(), *kernel);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  for (Function *constructor : constructors) {
    WARPSTACK_TRACE(NumConstructors, constructor->getName());
    builder.CreateCall(constructor)
        ->setCallingConv(constructor->getCallingConv());
  }
  builder.CreateRetVoid();
  list->eraseFromParent();
  for (Function *constructor : constructors)
    constructor->removeDeadConstantUsers();
}

} // namespace warpstack
