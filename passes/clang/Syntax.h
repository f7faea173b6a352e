// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the parts of the front-end plugin share: walks over the syntax tree, and
// the few nodes that they make.
#pragma once

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

namespace warpstack {

/// Visits each declaration that is not a template's, before Clang emits it.
class DeclarationVisitor : public clang::SemaConsumer {
protected:
  virtual void visit(clang::Decl &declaration) = 0;

  clang::Sema *sema = nullptr;

private:
  void InitializeSema(clang::Sema &given) override { sema = &given; }
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void
  HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override {
    walk(*variable);
  }
  void walk(clang::Decl &declaration);
};

/// Null unless the declaration is that of a function, with its body.
clang::FunctionDecl *asDefinition(clang::Decl &declaration);

void declareTarget(clang::Decl &declaration);

/// A call of the C function `void name(const char *, ...)`, with these texts.
clang::Expr *makeCall(clang::ASTContext &context, llvm::StringRef name,
                      llvm::ArrayRef<std::string> texts,
                      clang::SourceLocation place);

/// "file:line"
std::string describePlace(const clang::ASTContext &context,
                          clang::SourceLocation place);

} // namespace warpstack
