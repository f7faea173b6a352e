// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/libraries/CLibrary.h"

#include "entry-abi/Entry.h"
#include "entry-abi/LibrarySymbols.h"
#include "entry-abi/ThrowSymbols.h"
#include "passes/libraries/DeviceLibrary.h"
#include "passes/libraries/Heap.h"
#include "passes/support/CallGraph.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Trace.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-c-library"
STATISTIC(NumDefined, "Functions of the C library that were defined");

namespace warpstack {
namespace {

/// Each with the number of its arguments.
constexpr std::pair<StringLiteral, unsigned> WithIntrinsics[] = {
    {"memcpy", 3}, {"memmove", 3}, {"memset", 3},
    {"abs", 1},    {"labs", 1},    {"llabs", 1}};

/// For code that declares them itself, and so misses the vendor's header. Each
/// is exact, and has a twin for float.
constexpr std::pair<StringLiteral, Intrinsic::ID> ExactFunctions[] = {
    {"ceil", Intrinsic::ceil},   {"fabs", Intrinsic::fabs},
    {"floor", Intrinsic::floor}, {"rint", Intrinsic::rint},
    {"sqrt", Intrinsic::sqrt},   {"trunc", Intrinsic::trunc}};

bool isUndefined(const GlobalObject &symbol) {
  const auto *function = dyn_cast<Function>(&symbol);
  return symbol.isDeclarationForLinker() && !symbol.use_empty() &&
         !(function && function->isIntrinsic());
}

/// Each module has its own names for structures.
bool areAlike(Type *left, Type *right) {
  if (!isa<StructType, FunctionType>(left) ||
      left->getTypeID() != right->getTypeID())
    return left == right;
  return std::ranges::equal(left->subtypes(), right->subtypes(), areAlike);
}

/// C may declare a function without its parameters.
bool lacksPrototype(const GlobalValue &function) {
  const auto *type = cast<FunctionType>(function.getValueType());
  return type->isVarArg() && !type->getNumParams();
}

/// A symbol of the same name and another type is the program's own.
bool matches(const GlobalObject &wanted, const GlobalValue *offered) {
  if (!offered || offered->isDeclaration() ||
      isa<Function>(wanted) != isa<Function>(offered))
    return false;
  if (!isa<Function>(wanted))
    return wanted.getName().starts_with("_");
  return lacksPrototype(wanted) ||
         areAlike(wanted.getValueType(), offered->getValueType());
}

/// The library's name for a symbol, or "". prepareHeapCalls has decided which
/// heap a module has.
std::string librarySymbol(const GlobalValue &symbol) {
  StringRef name = GlobalValue::dropLLVMManglingEscape(symbol.getName());
  if (name.starts_with(abi::LibraryPrefix))
    return name.str();
  if (is_contained({"malloc", "free", "vprintf"}, name) ||
      name.starts_with("omp_") ||
      (abi::needsWiderHeap(name) && !drawsOnPool(*symbol.getParent())))
    return "";
  return (abi::LibraryPrefix + name).str();
}

void redirect(GlobalObject &symbol, const GlobalValue &offered) {
  Module &module = *symbol.getParent();
  WARPSTACK_TRACE(NumDefined, "defines " << symbol.getName());
  if (symbol.getName() == offered.getName())
    return;
  Value *ours = module.getNamedValue(offered.getName());
  if (!ours && isa<Function>(offered))
    ours =
        module
            .getOrInsertFunction(
                offered.getName(),
                cast<FunctionType>(
                    (lacksPrototype(symbol) ? offered : symbol).getValueType()))
            .getCallee();
  if (!ours)
    ours = new GlobalVariable(
        module, offered.getValueType(), /*isConstant=*/false,
        GlobalValue::ExternalLinkage, nullptr, offered.getName(), nullptr,
        GlobalValue::NotThreadLocal, offered.getAddressSpace());
  symbol.replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(
      cast<Constant>(ours), symbol.getType()));
  symbol.eraseFromParent();
}

/// Returns what stands for the call's result.
Value *emitIntrinsic(CallInst &call, StringRef name) {
  IRBuilder<> builder(&call);
  if (name.ends_with("abs"))
    return builder.CreateBinaryIntrinsic(Intrinsic::abs, call.getArgOperand(0),
                                         builder.getFalse());
  Value *to = call.getArgOperand(0);
  Value *source = call.getArgOperand(1);
  Value *bytes = call.getArgOperand(2);
  if (name == "memcpy")
    builder.CreateMemCpy(to, Align(1), source, Align(1), bytes);
  else if (name == "memmove")
    builder.CreateMemMove(to, Align(1), source, Align(1), bytes);
  else
    builder.CreateMemSet(to, builder.CreateTrunc(source, builder.getInt8Ty()),
                         bytes, Align(1));
  return to;
}

bool fitsIntrinsic(const Function &function, unsigned arguments) {
  FunctionType *type = function.getFunctionType();
  if (type->isVarArg() || type->getNumParams() != arguments ||
      type->getReturnType() != type->getParamType(0) ||
      !type->params().back()->isIntegerTy())
    return false;
  return arguments == 1 || (type->getReturnType()->isPointerTy() &&
                            type->getParamType(1)->isPointerTy() !=
                                (function.getName() == "memset"));
}

void useIntrinsic(Function &function) {
  SmallVector<CallInst *> calls;
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser());
        call && call->isCallee(&use) && call->getCalledFunction() &&
        !call->isNoBuiltin())
      calls.push_back(call);
  for (CallInst *call : calls) {
    call->replaceAllUsesWith(emitIntrinsic(*call, function.getName()));
    call->eraseFromParent();
  }
}

void useExactIntrinsic(Function *function, Intrinsic::ID id) {
  if (!function || !function->isDeclaration())
    return;
  for (User *user : to_vector(function->users()))
    if (auto *call = dyn_cast<CallInst>(user);
        call && call->getCalledOperand() == function && call->arg_size() == 1 &&
        call->getType()->isFloatingPointTy() && !call->isNoBuiltin() &&
        call->getType() == call->getArgOperand(0)->getType()) {
      call->replaceAllUsesWith(
          IRBuilder<>(call).CreateUnaryIntrinsic(id, call->getArgOperand(0)));
      call->eraseFromParent();
    }
}

/// Clang knows a declaration of it only where built-in functions are on.
void allocateOnStack(Function *function) {
  if (!function || !function->isDeclaration())
    return;
  for (User *user : to_vector(function->users()))
    if (auto *call = dyn_cast<CallInst>(user);
        call && call->getCalledOperand() == function && call->arg_size() == 1 &&
        call->getType()->isPointerTy() &&
        call->getArgOperand(0)->getType()->isIntegerTy()) {
      IRBuilder<> builder(call);
      AllocaInst *bytes =
          builder.CreateAlloca(builder.getInt8Ty(), call->getArgOperand(0));
      bytes->setAlignment(Align(abi::StackAlignment));
      call->replaceAllUsesWith(
          builder.CreateAddrSpaceCast(bytes, call->getType()));
      call->eraseFromParent();
    }
}

void stopInsteadOfThrowing(Function &function) {
  std::string type = abi::typeThrownBy(function.getName());
  for (User *user : make_early_inc_range(function.users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledFunction() != &function ||
        !call->getType()->isVoidTy())
      continue;
    IRBuilder<> builder(call);
    auto text = [&](const std::string &words) {
      return builder.CreateAddrSpaceCast(
          builder.CreateGlobalString(words, "warpstack.throw",
                                     GlobalAddressSpace),
          builder.getPtrTy());
    };
    if (type.empty())
      builder.CreateIntrinsic(call->getType(), Intrinsic::trap, {});
    else
      builder.CreateCall(function.getParent()->getOrInsertFunction(
                             abi::StopAtThrowSymbol, builder.getVoidTy(),
                             builder.getPtrTy(), builder.getPtrTy()),
                         {text(abi::ThrowWords + type),
                          text(describeSite(*call->getFunction()))});
    call->eraseFromParent();
  }
}

} // namespace

void prepareCLibraryCalls(Module &module) {
  for (auto [name, arguments] : WithIntrinsics)
    if (Function *function = module.getFunction(name);
        function && function->isDeclaration() &&
        fitsIntrinsic(*function, arguments))
      useIntrinsic(*function);
  for (auto [name, id] : ExactFunctions)
    for (StringRef suffix : {"", "f"})
      useExactIntrinsic(module.getFunction((name + suffix).str()), id);
  allocateOnStack(module.getFunction("alloca"));
}

void linkCLibrary(Module &module, const Target &target) {
  for (Function &function : module)
    if (function.isDeclaration() && abi::onlyFails(function.getName()))
      stopInsteadOfThrowing(function);

  std::vector<GlobalObject *> undefined;
  for (GlobalObject &symbol : module.global_objects())
    if (isUndefined(symbol) && !symbol.getName().starts_with("__kmpc_") &&
        !librarySymbol(symbol).empty())
      undefined.push_back(&symbol);
  if (undefined.empty())
    return;

  // They share the file library's bitcode, but need nothing of it.
  std::unique_ptr<Module> library = cantFail(getLazyBitcodeModule(
      MemoryBufferRef(target.fileLibrary(), "warpstack"), module.getContext()));
  bool isNeeded = false;
  for (GlobalObject *symbol : undefined) {
    const GlobalValue *offered = library->getNamedValue(librarySymbol(*symbol));
    if (!matches(*symbol, offered))
      continue;
    redirect(*symbol, *offered);
    isNeeded = true;
  }
  if (isNeeded) {
    // Linked now, those would not be marked as needing the file service.
    FileNamesAside aside(module, [](const GlobalValue &) { return true; });
    linkDeviceLibrary(module, target.fileLibrary());
  }
  // They find the launch block as the file library does.
  for (StringRef name : {"__warpstack_exit", "__warpstack_flang_end"})
    if (Function *ending = module.getFunction(name))
      ending->addFnAttr(FilesAttribute);
}

} // namespace warpstack
