// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// CUDA's device code can call only what is declared for it. So this marks the C
// library's declarations as being for both sides, where the device has the
// function. An overload would keep host code from taking a function's address.
//
// Nothing can overload or redeclare a function that is for both sides. So the
// marks are off while a declaration of that name is parsed, and stay off if it
// was the program's own overload.
#include "passes/clang/Consumers.h"

#include "entry-abi/FileSymbols.h"
#include "entry-abi/Jumps.h"
#include "entry-abi/LibrarySymbols.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warpstack {
namespace {

/// The rest of what runtime-stubs/device/libc defines.
constexpr StringRef OtherFunctions[] = {
    "_Exit",       "_exit",      "abort",    "bcmp",      "bcopy",
    "bsearch",     "bzero",      "difftime", "div",       "exit",
    "ffs",         "isalnum",    "isalpha",  "isblank",   "iscntrl",
    "isdigit",     "isgraph",    "islower",  "isprint",   "ispunct",
    "isspace",     "isupper",    "isxdigit", "ldiv",      "lldiv",
    "localeconv",  "memccpy",    "memchr",   "memcmp",    "memmem",
    "memmove",     "mempcpy",    "memrchr",  "qsort",     "raise",
    "rand",        "rand_r",     "random",   "rawmemchr", "setlocale",
    "signal",      "srand",      "srandom",  "stpcpy",    "stpncpy",
    "strcasecmp",  "strcasestr", "strcat",   "strchr",    "strchrnul",
    "strcmp",      "strcoll",    "strcpy",   "strcspn",   "strlen",
    "strncasecmp", "strncat",    "strncmp",  "strncpy",   "strnlen",
    "strpbrk",     "strrchr",    "strsep",   "strspn",    "strstr",
    "strtok",      "strtok_r",   "strxfrm",  "tolower",   "toupper"};

bool isOnDevice(StringRef name) {
  return llvm::is_contained(OtherFunctions, name) ||
         llvm::is_contained(abi::HeapFunctions, std::string_view(name)) ||
         llvm::is_contained(abi::SetJumpNames, name) ||
         llvm::is_contained(abi::LongJumpNames, name) ||
         (!name.starts_with(abi::FileLibraryPrefix) &&
          !abi::fileLibrarySymbol(name, /*isVariable=*/false).empty());
}

void markOne(FunctionDecl &function) {
  ASTContext &context = function.getASTContext();
  for (FunctionDecl *each : function.redecls()) {
    if (each->hasAttr<CUDADeviceAttr>())
      continue;
    each->addAttr(CUDAHostAttr::CreateImplicit(context));
    each->addAttr(CUDADeviceAttr::CreateImplicit(context));
  }
}

/// An inline definition, as for _FORTIFY_SOURCE, calls helpers of its own.
void mark(FunctionDecl &function) {
  markOne(function);
  forEachStatement(function.getBody(), [](Stmt &statement) {
    if (auto *call = dyn_cast<CallExpr>(&statement))
      if (FunctionDecl *callee = call->getDirectCallee();
          callee && callee->getIdentifier() &&
          callee->getName().starts_with("__"))
        markOne(*callee);
  });
}

class SharedCLibrary : public DeclarationVisitor {
public:
  explicit SharedCLibrary(CompilerInstance &compiler) {
    compiler.getPreprocessor().setTokenWatcher(
        [this](const Token &token) { watch(token); });
  }

private:
  void watch(const Token &token) {
    if (token.is(tok::l_paren) && previous && sema &&
        sema->CurContext->getRedeclContext()->isTranslationUnit())
      unmark(*previous);
    previous = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
  }

  void unmark(const IdentifierInfo &name) {
    if (!marked.erase(&name))
      return;
    waiting.insert(&name);
    for (FunctionDecl *function : overloadsOf(name)) {
      for (FunctionDecl *each : function->redecls()) {
        each->dropAttr<CUDAHostAttr>();
        each->dropAttr<CUDADeviceAttr>();
      }
    }
  }

  void visit(Decl &declaration) override {
    auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (function && function->getIdentifier() &&
        function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        sema->getSourceManager().isInSystemHeader(function->getLocation()) &&
        isOnDevice(function->getName()))
      waiting.insert(function->getIdentifier());
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    DeclarationVisitor::HandleTopLevelDecl(group);
    for (const IdentifierInfo *name : waiting.takeVector()) {
      SmallVector<FunctionDecl *> functions = overloadsOf(*name);
      if (llvm::any_of(functions, [](const FunctionDecl *function) {
            return function->hasAttr<CUDADeviceAttr>();
          }))
        continue;
      marked.insert(name);
      for (FunctionDecl *function : functions)
        if (sema->getSourceManager().isInSystemHeader(
                function->getFirstDecl()->getLocation()))
          mark(*function);
    }
    return true;
  }

  SmallVector<FunctionDecl *> overloadsOf(const IdentifierInfo &name) const {
    SmallVector<FunctionDecl *> functions;
    for (NamedDecl *found :
         sema->getASTContext().getTranslationUnitDecl()->lookup(&name))
      if (auto *function = dyn_cast<FunctionDecl>(found))
        functions.push_back(function);
    return functions;
  }

  const IdentifierInfo *previous = nullptr;
  llvm::SetVector<const IdentifierInfo *> waiting;
  llvm::SmallPtrSet<const IdentifierInfo *, 16> marked;
};

} // namespace

std::unique_ptr<ASTConsumer> createSharedCLibrary(CompilerInstance &compiler) {
  return std::make_unique<SharedCLibrary>(compiler);
}

} // namespace warpstack
