// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/SharedParts.h"

#include "passes/support/Signatures.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

namespace warpstack {

/// So many take ptxas about half a second.
constexpr size_t MostInlineEntries = 32;

// On AMDGCN a call would take registers from every kernel.
SharedParts::SharedParts(const Module &module, size_t entries)
    : isWorthwhile(entries > MostInlineEntries &&
                   Triple(module.getTargetTriple()).isNVPTX()) {}

Function *SharedParts::keepOrReplace(Function &function) {
  GlobalNumberState numbers;
  for (Function *earlier : functions)
    if (FunctionComparator(earlier, &function, &numbers).compare() == 0) {
      function.eraseFromParent();
      return earlier;
    }
  return functions.emplace_back(&function);
}

SharedParts::Values SharedParts::emit(IRBuilderBase &builder, StringRef name,
                                      ArrayRef<Type *> results,
                                      ArrayRef<Value *> inputs, Part part) {
  if (!isWorthwhile)
    return part(builder, inputs);

  Function &kernel = *builder.GetInsertBlock()->getParent();
  LLVMContext &context = kernel.getContext();
  Type *result =
      results.empty() ? builder.getVoidTy() : StructType::get(context, results);
  Function *function = Function::Create(
      FunctionType::get(
          result, to_vector(map_range(inputs, std::mem_fn(&Value::getType))),
          false),
      GlobalValue::InternalLinkage, "__warpstack_" + name, kernel.getParent());
  copyProcessor(kernel, *function);
  for (Attribute::AttrKind kind : {Attribute::Convergent, Attribute::NoInline,
                                   Attribute::NoRecurse, Attribute::NoUnwind})
    function->addFnAttr(kind);

  IRBuilder<> inside(BasicBlock::Create(context, "", function));
  Instruction *end = inside.CreateUnreachable();
  inside.SetInsertPoint(end);
  Values made = part(inside, Values(make_pointer_range(function->args())));
  results.empty() ? inside.CreateRetVoid()
                  : inside.CreateAggregateRet(made.data(), made.size());
  end->eraseFromParent();

  Value *call = builder.CreateCall(keepOrReplace(*function), inputs);
  for (auto [index, value] : enumerate(made))
    value = builder.CreateExtractValue(call, index);
  return made;
}

} // namespace warpstack
