// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the calls and spills that the plugin adds from provoking faults of
// AMD's register allocation.
#include "passes/support/Changed.h"
#include "passes/support/Compat.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Options.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-register-allocation"
STATISTIC(NumSteered, "Functions whose registers are allocated with care");

namespace warpstack {
namespace {

/// Lasts through links and splits, to whichever process runs the back end.
constexpr char NeedsOptions[] = "warpstack-needs-register-options";

/// For each changed function. The back end has an option for each of these, by
/// which it shows that it still knows the attribute.
constexpr Setting Attributes[] = {
    // The coalescer may mark a live part of a wide register as undefined. The
    // pass that forms clauses works out liveness anew, and believes that.
    {"memory-clauses", "amdgpu-max-memory-clause", "1"},
    // The vector registers that hold spilled scalar ones may be moved into
    // registers that calls overwrite.
    {"scalar-spills", "amdgpu-prealloc-sgpr-spill-vgprs", ""}};

/// For what only an option of the process can do.
constexpr Setting Options[] = {
    // The pass that narrows a register whose parts are not all used may lose
    // the liveness of one that is.
    {"partial-registers", "amdgpu-enable-rewrite-partial-reg-uses", "false"},
    // The allocator of -O0 gives each value of a recursion's loop its own stack
    // slot, far more than a guard allows for, and loses some where lanes
    // diverge.
    {"fast-allocator", "optimize-regalloc", "true"},
    // Allocation across calls may leave no register that they preserve.
    {"allocation-across-calls", "enable-ipra", "false"},
    // A split leaves a scalar copy at the start of a block. Vector copies then
    // go before it, and so before the instruction that brings the block's lanes
    // back.
    {"scalar-splitting", "sgpr-regalloc", "basic"}};

bool asksForAccumulators(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return false;
  const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
  return assembly ? StringRef(assembly->getConstraintString()).contains('a')
                  : call->getCalledOperand()->getName().contains("mfma");
}

/// A pass for matrix instructions crashes on a value that the allocator has
/// kept in an accumulator register and then removed. All of a kernel's
/// functions must agree on how many such registers there are.
void avoidAccumulators(Module &module) {
  if (none_of(module, [](const Function &function) {
        return any_of(instructions(function), asksForAccumulators);
      }))
    for (Function &function : module)
      if (!function.isDeclaration())
        function.addFnAttr("amdgpu-agpr-alloc", "0");
}

} // namespace

void steerRegisterAllocation(Module &module) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  for (Function &function : make_filter_range(module, isChanged)) {
    WARPSTACK_TRACE(NumSteered, function.getName());
    function.addFnAttr(NeedsOptions);
    for (const Setting &setting : Attributes)
      if (findOption(module, setting))
        function.addFnAttr(setting.name, setting.value);
  }
  if (none_of(module, [](const Function &function) {
        return function.hasFnAttribute(NeedsOptions);
      }))
    return;
  if (isOn("accumulator-copies", module) || AddsLargestRegisterCounts)
    avoidAccumulators(module);
  for (const Setting &setting : Options)
    setOption(module, setting);
}

} // namespace warpstack
