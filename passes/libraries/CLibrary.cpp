// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/libraries/CLibrary.h"

#include "entry-abi/ThrowSymbols.h"
#include "passes/libraries/DeviceLibrary.h"
#include "passes/support/CallGraph.h"
#include "passes/support/Trace.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-c-library"
STATISTIC(NumDefined, "Functions of the C library that were defined");

namespace warpstack {
namespace {

/// A letter for the result and for each parameter: pointer, int, size_t or
/// void.
struct LibraryFunction {
  StringLiteral name, signature;
};

/// As in runtime-stubs/device/libc/.
constexpr LibraryFunction Functions[] = {{"memchr", "ppis"},
                                         {"memcmp", "ipps"},
                                         {"memcpy", "ppps"},
                                         {"memmove", "ppps"},
                                         {"memset", "ppis"},
                                         {"strcat", "ppp"},
                                         {"strchr", "ppi"},
                                         {"strcmp", "ipp"},
                                         {"strcpy", "ppp"},
                                         {"strcspn", "spp"},
                                         {"strlen", "sp"},
                                         {"strncat", "ppps"},
                                         {"strncmp", "ipps"},
                                         {"strncpy", "ppps"},
                                         {"strnlen", "sps"},
                                         {"strpbrk", "ppp"},
                                         {"strrchr", "ppi"},
                                         {"strspn", "spp"},
                                         {"strstr", "ppp"},
                                         {"strsep", "ppp"},
                                         {"strtok", "ppp"},
                                         {"strtok_r", "pppp"},
                                         {"strcasecmp", "ipp"},
                                         {"strncasecmp", "ipps"},
                                         {"isalnum", "ii"},
                                         {"isalpha", "ii"},
                                         {"isblank", "ii"},
                                         {"iscntrl", "ii"},
                                         {"isdigit", "ii"},
                                         {"isgraph", "ii"},
                                         {"islower", "ii"},
                                         {"isprint", "ii"},
                                         {"ispunct", "ii"},
                                         {"isspace", "ii"},
                                         {"isupper", "ii"},
                                         {"isxdigit", "ii"},
                                         {"tolower", "ii"},
                                         {"toupper", "ii"},
                                         {"__ctype_b_loc", "p"},
                                         {"__ctype_tolower_loc", "p"},
                                         {"__ctype_toupper_loc", "p"},
                                         {"abs", "ii"},
                                         {"labs", "ss"},
                                         {"llabs", "ss"},
                                         {"abort", "v"},
                                         {"exit", "vi"},
                                         {"__cxa_pure_virtual", "v"},
                                         {"qsort", "vpssp"},
                                         {"bsearch", "pppssp"},
                                         {"calloc", "pss"},
                                         {"strdup", "pp"},
                                         {"strndup", "pps"}};
constexpr StringLiteral WithIntrinsics[] = {"memcpy", "memmove", "memset",
                                            "abs",    "labs",    "llabs"};
constexpr StringLiteral WithHeap[] = {"calloc", "strdup", "strndup"};
constexpr StringLiteral LibraryPrefix = "__warpstack_";

char letterFor(const Type *type) {
  if (type->isPointerTy())
    return type->getPointerAddressSpace() == 0 ? 'p' : '?';
  if (type->isVoidTy())
    return 'v';
  if (type->isIntegerTy(32))
    return 'i';
  return type->isIntegerTy(64) ? 's' : '?';
}

/// A function of the same name and another type is the program's own.
Function *findUndefined(Module &module, const LibraryFunction &wanted) {
  Function *function = module.getFunction(wanted.name);
  if (!function || !function->isDeclaration() || function->use_empty() ||
      function->isVarArg())
    return nullptr;
  std::string signature;
  for (const Type *type : function->getFunctionType()->subtypes())
    signature += letterFor(type);
  return signature == wanted.signature ? function : nullptr;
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

void trapInsteadOfThrowing(Function &function) {
  for (User *user : make_early_inc_range(function.users()))
    if (auto *call = dyn_cast<CallInst>(user);
        call && call->getCalledFunction() == &function &&
        call->getType()->isVoidTy()) {
      IRBuilder<>(call).CreateIntrinsic(call->getType(), Intrinsic::trap, {});
      call->eraseFromParent();
    }
}

} // namespace

void prepareCLibraryCalls(Module &module, const Target &target) {
  for (const LibraryFunction &entry : Functions) {
    Function *function = findUndefined(module, entry);
    if (!function)
      continue;
    if (is_contained(WithIntrinsics, entry.name))
      useIntrinsic(*function);
    else if (is_contained(WithHeap, entry.name) && target.awaitsLink(module))
      keepHeap(module);
  }
}

void linkCLibrary(Module &module, const Target &target) {
  for (Function &function : module)
    if (function.isDeclaration() && abi::onlyFails(function.getName()))
      trapInsteadOfThrowing(function);

  bool isNeeded = false;
  for (const LibraryFunction &entry : Functions) {
    Function *function = findUndefined(module, entry);
    if (!function)
      continue;
    WARPSTACK_TRACE(NumDefined, "defines " << entry.name);
    function->replaceAllUsesWith(
        module
            .getOrInsertFunction((LibraryPrefix + entry.name).str(),
                                 function->getFunctionType())
            .getCallee());
    function->eraseFromParent();
    isNeeded = true;
  }
  // They share the file library's bitcode, but need nothing of it.
  if (isNeeded)
    linkDeviceLibrary(module, target.fileLibrary());
  // It finds the launch block as the file library does.
  if (Function *exit = module.getFunction("__warpstack_exit"))
    exit->addFnAttr(FilesAttribute);
}

} // namespace warpstack
