// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/programs/Reach.h"

#include "entry-abi/SymbolGraph.h"
#include "entry-abi/WholePrograms.h"
#include "passes/clang/Annotations.h"
#include "passes/entries/ConstructorKernel.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/Trace.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-reach"
STATISTIC(NumRemoved,
          "Symbols that no kernel reaches, and that would not link");

namespace warpstack {
namespace {

cl::opt<bool> onDevice("warpstack-on-device",
                       cl::desc("All of the unit is compiled for the device"));

/// Carries the option to the link.
constexpr char OnDeviceFlag[] = "warpstack-on-device";
constexpr char ChainAttribute[] = "warpstack-reached-by";

using Symbol = abi::SymbolGraph::Symbol;

/// The driver, the linker or a later pass has the other declarations.
bool isMissing(const GlobalValue &value, const Target &target) {
  StringRef name = value.getName();
  if (!value.isDeclarationForLinker() || value.use_empty())
    return false;
  if (name == abi::MainSymbol || name.starts_with(RefusalPrefix))
    return true;
  if (value.hasExternalWeakLinkage() || name.starts_with("__warpstack_"))
    return false;
  const auto *function = dyn_cast<Function>(&value);
  if (!function)
    return value.getAddressSpace() <= GlobalAddressSpace &&
           !name.starts_with("__");
  return !function->isIntrinsic() && !isScopedAllocationFunction(*function) &&
         !target.isSystemFunction(name);
}

using Numbers = DenseMap<const GlobalValue *, size_t>;

std::vector<size_t> usesOf(const GlobalValue &user, const Numbers &numbers) {
  // glibc's inline functions have bodies that will not be emitted.
  if (user.isDeclarationForLinker())
    return {};
  SetVector<const Constant *> constants;
  auto addOperands = [&](const User &part) {
    for (const Value *operand : part.operand_values())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand))
        constants.insert(cast<Constant>(operand));
  };
  if (const auto *function = dyn_cast<Function>(&user))
    for_each(instructions(function), addOperands);
  else
    addOperands(user);
  std::vector<size_t> uses;
  for (size_t next = 0; next < constants.size(); ++next)
    if (const auto *global = dyn_cast<GlobalValue>(constants[next]))
      uses.push_back(numbers.lookup(global));
    else
      addOperands(*constants[next]);
  return uses;
}

/// Those of the runtimes are not for a constructor to set up.
bool isProgramsVariable(const GlobalValue &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->hasInitializer() && !variable->isConstant() &&
         variable->getAddressSpace() <= GlobalAddressSpace &&
         !variable->getName().starts_with("__") &&
         !variable->getName().starts_with("gpu_") &&
         !variable->getName().contains("9warpstack");
}

/// Numbers the symbols in the module's order.
abi::SymbolGraph describe(Module &module, const Target &target) {
  Numbers numbers;
  for (const GlobalValue &value : module.global_values())
    numbers.try_emplace(&value, numbers.size());
  std::vector<Symbol> symbols;
  for (const GlobalValue &value : module.global_values())
    symbols.push_back(
        {readableName(value),
         isProgramsVariable(value) ? Symbol::Variable : Symbol::Other,
         isMissing(value, target), usesOf(value, numbers)});
  for (const Function *kernel : target.kernels(module))
    symbols[numbers[kernel]].role = Symbol::Kernel;
  for (auto [name, role] :
       zip(ConstructorLists,
           std::array{Symbol::Constructor, Symbol::Destructor}))
    if (const GlobalVariable *list = module.getNamedGlobal(name);
        list && list->hasInitializer())
      for (const Function *function : listConstructors(*list))
        symbols[numbers[function]].role = role;
  return abi::SymbolGraph(std::move(symbols));
}

std::string describeMissing(const GlobalValue &value, std::string chain) {
  if (value.getName() == abi::MainSymbol)
    return "the device has no 'main'; compile its unit with --main-on-device";
  if (const auto *function = dyn_cast<Function>(&value);
      function && function->hasFnAttribute(ChainAttribute))
    chain = function->getFnAttribute(ChainAttribute).getValueAsString();
  StringRef reason = value.getName();
  if (!reason.consume_front(RefusalPrefix))
    return abi::SymbolGraph::describeMissing(readableName(value), "", chain);
  auto [name, why] = reason.split(RefusalSeparator);
  chain = StringRef(chain).split(" -> " + readableName(value)).first.str();
  return abi::SymbolGraph::describeMissing(name.str(), why.str(), chain);
}

bool isLinkWithWholeUnits(const Module &module, Scope scope) {
  return scope == Scope::LinkedProgram && hasWholeUnits(module);
}

} // namespace

std::string readableName(const GlobalValue &symbol) {
  static const Regex region(
      "^__omp_offloading_[^_]+_[^_]+_(.*)_l([0-9]+)(_.*)?$");
  StringRef name = GlobalValue::dropLLVMManglingEscape(symbol.getName());
  if (SmallVector<StringRef> parts; region.match(name, &parts))
    return "the region in " + demangle(parts[1]) + " at line " + parts[2].str();
  name.consume_front("__warpstack_");
  return demangle(name.split(".internalized").first);
}

bool hasWholeUnits(const Module &module) {
  return module.getModuleFlag(OnDeviceFlag);
}

void noteChains(Module &module, const Target &target, Scope scope) {
  if (onDevice && !module.getModuleFlag(OnDeviceFlag))
    module.addModuleFlag(Module::Max, OnDeviceFlag, 1);
  if (!isLinkWithWholeUnits(module, scope))
    return;
  abi::SymbolGraph graph = describe(module, target);
  for (auto [index, value] : enumerate(module.global_values()))
    if (isa<Function>(value) && graph.isReached(index) &&
        isMissing(value, target))
      cast<Function>(value).addFnAttr(ChainAttribute, graph.chainTo(index));
}

void keepWhatCanRun(Module &module, const Target &target, Scope scope) {
  if (!isLinkWithWholeUnits(module, scope))
    return;
  abi::SymbolGraph graph = describe(module, target);
  std::vector<std::string> errors = graph.describeUnconstructed();
  SmallSetVector<GlobalValue *, 16> removed;
  for (auto [index, value] : enumerate(module.global_values())) {
    if (graph.isReached(index) && isMissing(value, target))
      errors.push_back(describeMissing(value, graph.chainTo(index)));
    // The host's table may name a variable, so those stay.
    if (!graph.isReached(index) && graph.isBroken(index) &&
        (!isa<GlobalVariable>(value) || value.isDeclaration()))
      removed.insert(&value);
  }
  if (!errors.empty()) {
    // A link may still run the back end, which would crash on such a name.
    for (Function &function : module)
      if (function.getName().starts_with(RefusalPrefix))
        function.setName("refused");
    return module.getContext().emitError("warpstack: " +
                                         join(errors, "\nwarpstack: "));
  }

  removeConstructors(module, [&](const Function &function) {
    return removed.contains(const_cast<Function *>(&function));
  });
  removeFromUsedLists(module, [&](Constant *used) {
    return removed.contains(dyn_cast<GlobalValue>(used));
  });
  for (GlobalValue *value : removed) {
    WARPSTACK_TRACE(NumRemoved, value->getName());
    value->replaceAllUsesWith(Constant::getNullValue(value->getType()));
    value->eraseFromParent();
  }
}

} // namespace warpstack
