// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/programs/EmptyAssembly.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warpstack {
namespace {

char registerFor(Type *type, const Module &module) {
  if (Triple(module.getTargetTriple()).isAMDGCN())
    return 'v';
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? 'f' : 'd';
  return module.getDataLayout().getTypeSizeInBits(type) == 64 ? 'l' : 'r';
}

/// Stores the value where the call's argument points, in that place's width.
void storeAs(CallInst &call, Value *value, unsigned argument) {
  IRBuilder<> builder(&call);
  Type *type = call.getParamElementType(argument);
  if (type->isIntegerTy() && value->getType()->isIntOrPtrTy())
    value = value->getType()->isPointerTy()
                ? builder.CreatePtrToInt(value, type)
                : builder.CreateZExtOrTrunc(value, type);
  builder.CreateAlignedStore(value, call.getArgOperand(argument), Align(1));
}

/// AMD's back end has no memory operands. Their addresses serve as well, if all
/// memory is taken to change. An input that is tied to one is stored there.
bool passAddresses(CallInst &call, const InlineAsm &assembly) {
  InlineAsm::ConstraintInfoVector operands = assembly.ParseConstraints();
  if (!Triple(call.getModule()->getTargetTriple()).isAMDGCN() ||
      none_of(operands, std::mem_fn(&InlineAsm::ConstraintInfo::isIndirect)))
    return false;
  std::string constraints;
  std::vector<unsigned> argumentOf;
  unsigned arguments = 0;
  for (const InlineAsm::ConstraintInfo &operand : operands)
    argumentOf.push_back(operand.hasArg() ? arguments++ : UINT_MAX);
  SmallVector<std::string> inputs(arguments, "v");
  unsigned results = 0;
  for (auto [operand, argument] : zip(operands, argumentOf)) {
    if (operand.Type != InlineAsm::isOutput)
      continue;
    if (operand.hasMatchingInput()) {
      unsigned input = argumentOf[operand.MatchingInput];
      if (operand.isIndirect)
        storeAs(call, call.getArgOperand(input), argument);
      else
        inputs[input] = std::to_string(results);
    }
    if (!operand.isIndirect) {
      constraints += "=v,";
      ++results;
    }
  }
  for (auto [index, input] : enumerate(inputs)) {
    call.removeParamAttr(index, Attribute::ElementType);
    constraints += input + ",";
  }
  call.removeFnAttr(Attribute::Memory);
  call.setCalledOperand(InlineAsm::get(assembly.getFunctionType(), "",
                                       constraints + "~{memory}",
                                       /*hasSideEffects=*/true));
  return true;
}

void fit(CallBase &call, InlineAsm &assembly) {
  SmallVector<std::string> constraints;
  for (StringRef constraint : split(assembly.getConstraintString(), ','))
    constraints.push_back(constraint.str());
  Type *results = call.getType();
  unsigned result = 0;
  unsigned argument = 0;
  for (auto [text, info] : zip(constraints, assembly.ParseConstraints())) {
    Type *type = nullptr;
    if (info.hasArg())
      type = call.getArgOperand(argument++)->getType();
    else if (info.Type == InlineAsm::isOutput)
      type = results->isStructTy() ? results->getStructElementType(result++)
                                   : results;
    if (type && !info.isIndirect &&
        is_contained({"r", "rm", "imr"}, StringRef(text).ltrim("=&")))
      text = text.substr(0, text.find_first_not_of("=&")) +
             registerFor(type, *call.getModule());
  }
  call.setCalledOperand(InlineAsm::get(
      assembly.getFunctionType(), assembly.getAsmString(),
      join(constraints, ","), assembly.hasSideEffects(),
      assembly.isAlignStack(), assembly.getDialect(), assembly.canThrow()));
}

} // namespace

void fitEmptyAssembly(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
            assembly && StringRef(assembly->getAsmString()).trim().empty() &&
            !passAddresses(*call, *assembly))
          fit(*call, *assembly);
}

} // namespace warpstack
