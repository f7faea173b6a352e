// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/libraries/DriverConsole.h"

#include "entry-abi/ConsoleFormats.h"
#include "passes/entries/BlockLimits.h"
#include "passes/libraries/DeviceLibrary.h"
#include "passes/support/WholeProgram.h"
#include "passes/targets/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace warpstack {
namespace {

/// What Clang makes of printf, in OpenMP and elsewhere.
constexpr StringLiteral PrintFunctions[] = {"__llvm_omp_vprintf", "vprintf"};

/// Whether the call is now exact.
bool respell(CallBase &call) {
  Value *operand = call.getArgOperand(0);
  StringRef format;
  if (!getConstantStringInfo(operand, format))
    return false;
  auto [text, isExact] = abi::respellForConsole(format, abi::Console::Driver);
  if (text != format)
    call.setArgOperand(
        0, ConstantExpr::getPointerBitCastOrAddrSpaceCast(
               IRBuilder<>(&call).CreateGlobalString(text, "warpstack_format"),
               operand->getType()));
  // The driver's result counts arguments.
  return isExact && call.use_empty();
}

/// Finds the kernels from which calls lead to a function.
class Callers {
public:
  Callers(Module &module, const Target &target, Scope scope)
      : graph(module, target, scope), callers(graph.nodes().size()),
        hasOtherUnits(scope == Scope::OneUnit && !isWholeProgram()) {
    for (const CallNode &node : graph.nodes())
      for (auto [kind, callee] : node.edges)
        callers[callee->index].push_back(&node);
  }

  /// Whether the kernel may call code that is compiled with no regard to it.
  bool sharesCode(const Function &kernel) const {
    SetVector<const CallNode *> reached;
    if (hasOtherUnits)
      reached.insert(&graph[kernel]);
    for (size_t next = 0; next < reached.size(); ++next) {
      const CallNode &node = *reached[next];
      if (node.callsUnknown || (node.hasUnknownCallers && !node.isKernel))
        return true;
      for (auto [kind, callee] : node.edges)
        reached.insert(callee);
    }
    return false;
  }

  struct Kernels {
    SetVector<Function *> known;
    /// Another unit may have more.
    bool areAll = true;
  };

  Kernels kernelsReaching(ArrayRef<User *> uses) const {
    SetVector<const CallNode *> reached;
    Kernels kernels;
    for (User *use : uses) {
      auto *instruction = dyn_cast<Instruction>(use);
      if (!instruction)
        kernels.areAll = false;
      else if (!instruction->getFunction()->isDeclarationForLinker())
        reached.insert(&graph[*instruction->getFunction()]);
    }
    for (size_t next = 0; next < reached.size(); ++next) {
      const CallNode &node = *reached[next];
      if (node.isKernel)
        kernels.known.insert(node.function);
      else if (hasOtherUnits && node.hasUnknownCallers)
        kernels.areAll = false;
      reached.insert(callers[node.index].begin(), callers[node.index].end());
    }
    return kernels;
  }

private:
  CallGraph graph;
  /// By node index.
  std::vector<std::vector<const CallNode *>> callers;
  bool hasOtherUnits;
};

} // namespace

SmallVector<CallBase *> respellFormats(Module &module) {
  SmallVector<CallBase *> inexact;
  for (StringRef name : PrintFunctions) {
    Function *print = module.getFunction(name);
    if (!print || print->arg_size() < 2)
      continue;
    for (User *user : print->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledFunction() == print &&
          // OpenMP's runtime only passes its caller's format on.
          !call->getFunction()->getName().contains("omp_vprintf") &&
          !respell(*call))
        inexact.push_back(call);
  }
  return inexact;
}

void formatOnDevice(Module &module, const Target &target, Scope scope) {
  SmallVector<CallBase *> inexact = respellFormats(module);
  if (inexact.empty())
    return;
  Callers callers(module, target, scope);
  // The formats take too many registers for a large block, and a kernel's limit
  // does not reach code that units share.
  erase_if(inexact, [&](User *call) {
    Callers::Kernels kernels = callers.kernelsReaching(call);
    return !kernels.areAll || any_of(kernels.known, [&](Function *kernel) {
      return callers.sharesCode(*kernel);
    });
  });
  if (inexact.empty())
    return;
  SmallVector<User *> uses(inexact.begin(), inexact.end());
  for (Function *kernel : callers.kernelsReaching(uses).known)
    capRegisters(*kernel, target);
  for (CallBase *call : inexact)
    call->setCalledFunction(module.getOrInsertFunction(
        "__warpstack_vprintf", call->getFunctionType()));
  linkDeviceLibrary(module, target.fileLibrary());
}

bool anyKernelOnlyPrints(Module &module, const Target &target, Scope scope,
                         function_ref<bool(const Function &)> usesFiles) {
  SmallVector<User *> prints;
  SmallVector<User *> others;
  for (Function &function : module)
    if (function.getName() == "vprintf")
      append_range(prints, function.users());
    else if (usesFiles(function))
      append_range(others, function.users());
  if (prints.empty() || others.empty())
    return !prints.empty();
  Callers callers(module, target, scope);
  Callers::Kernels printing = callers.kernelsReaching(prints);
  printing.known.set_subtract(callers.kernelsReaching(others).known);
  return !printing.areAll || !printing.known.empty();
}

void defineWithDriverAssert(Function &assertFail) {
  IRBuilder<> builder(
      BasicBlock::Create(assertFail.getContext(), "", &assertFail));
  SmallVector<Value *> arguments(make_pointer_range(assertFail.args()));
  SmallVector<Type *> types(assertFail.getFunctionType()->params());
  // The size of a character.
  arguments.push_back(builder.getInt64(1));
  types.push_back(builder.getInt64Ty());
  builder.CreateCall(
      assertFail.getParent()->getOrInsertFunction(
          "__assertfail", FunctionType::get(builder.getVoidTy(), types, false)),
      arguments);
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  builder.CreateUnreachable();
  assertFail.setLinkage(GlobalValue::InternalLinkage);
  assertFail.setName("__warpstack_assert_fail");
}

} // namespace warpstack
