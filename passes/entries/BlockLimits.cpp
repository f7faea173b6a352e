// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/BlockLimits.h"

#include "entry-abi/BlockContext.h"
#include "passes/entries/KernelEntry.h"
#include "passes/support/Compat.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/WholeProgram.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warpstack {
namespace {

/// With more, a multiprocessor cannot hold a block of 1,024 threads.
constexpr unsigned RegistersOfLargestBlock = 64;
constexpr unsigned SharedAddressSpace = 3;
constexpr uint64_t MaxStaticSharedBytes = 48 << 10;

constexpr StringLiteral Annotations = "nvvm.annotations";

bool hasOwnBounds(const Function &kernel) {
  auto isBound = [](StringRef key) {
    return key.contains("maxntid") || key.contains("reqntid") ||
           key.contains("maxnreg");
  };
  for (Attribute attribute : kernel.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute() && isBound(attribute.getKindAsString()))
      return true;
  const NamedMDNode *all = kernel.getParent()->getNamedMetadata(Annotations);
  return all && any_of(all->operands(), [&](const MDNode *node) {
           return node->getNumOperands() != 0 &&
                  mdconst::dyn_extract_or_null<Function>(node->getOperand(0)) ==
                      &kernel &&
                  any_of(node->operands(), [&](const MDOperand &operand) {
                    auto *key = dyn_cast_or_null<MDString>(operand);
                    return key && isBound(key->getString());
                  });
         });
}

uint64_t sharedBytesOf(const Value &value) {
  auto *variable = dyn_cast<GlobalVariable>(&value);
  if (!variable || variable->getAddressSpace() != SharedAddressSpace ||
      variable->getName() == abi::BlockContextSymbol)
    return 0;
  return variable->getParent()->getDataLayout().getTypeAllocSize(
      variable->getValueType());
}

/// The functions and variables that the kernel reaches by name.
SetVector<const Constant *> findReached(const Function &kernel) {
  SetVector<const Constant *> reached;
  auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand))
        reached.insert(cast<Constant>(operand));
  };
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (auto *function = dyn_cast<Function>(reached[next]))
      for_each(instructions(*function), addOperands);
    else
      addOperands(*reached[next]);
  }
  return reached;
}

uint64_t staticSharedBytes(const Function &kernel) {
  uint64_t bytes = 0;
  for (const Constant *value : findReached(kernel))
    bytes += sharedBytesOf(*value);
  return bytes;
}

/// In relocatable code, a function that others may call gets its registers with
/// no regard to the kernel, and more than the kernel's cap is an error.
bool reachesSeparateCode(const Function &kernel, const Target &target) {
  return any_of(findReached(kernel), [&](const Constant *value) {
    auto *function = dyn_cast<Function>(value);
    if (!function || function->isIntrinsic() ||
        target.isSystemFunction(function->getName()))
      return false;
    if (function != &kernel &&
        (!function->hasLocalLinkage() || function->hasAddressTaken()))
      return true;
    return any_of(instructions(*function), [](const Instruction &instruction) {
      auto *call = dyn_cast<CallBase>(&instruction);
      return call && call->isIndirectCall();
    });
  });
}

} // namespace

void capRegisters(Function &kernel, const Target &target) {
  if (hasOwnBounds(kernel) ||
      (!isWholeProgram() && reachesSeparateCode(kernel, target)))
    return;
  if (BoundsAreAttributes)
    return kernel.addFnAttr("nvvm.maxnreg",
                            std::to_string(RegistersOfLargestBlock));
  LLVMContext &context = kernel.getContext();
  kernel.getParent()
      ->getOrInsertNamedMetadata(Annotations)
      ->addOperand(MDNode::get(
          context,
          {ValueAsMetadata::get(&kernel), MDString::get(context, "maxnreg"),
           ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context),
                                                 RegistersOfLargestBlock))}));
  renewKernel(kernel);
}

uint64_t sharedBytesIn(const Module &module) {
  uint64_t bytes = 0;
  for (const GlobalVariable &variable : module.globals())
    bytes += sharedBytesOf(variable);
  return bytes;
}

void keepWithinBlockLimits(Function &kernel, const Reach &reach,
                           uint64_t inModule, const Target &target) {
  const Module &module = *kernel.getParent();
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return;

  constexpr uint64_t Room = MaxStaticSharedBytes - sizeof(abi::BlockContext);
  if (uint64_t bytes = needsBlockContext(reach) && inModule > Room
                           ? staticSharedBytes(kernel)
                           : 0;
      bytes > Room && bytes <= MaxStaticSharedBytes)
    reportError(kernel,
                "this kernel has " + Twine(bytes) +
                    " bytes of static shared memory, and may have " +
                    Twine(Room) +
                    ", since it uses files, or calls through a pointer or into "
                    "another unit; make an array `extern __shared__`");
  // The code that takes a segment adds its registers to the kernel's.
  if (reach.usesFiles || reach.usesHeap || reach.isUnbounded)
    capRegisters(kernel, target);
}

} // namespace warpstack
