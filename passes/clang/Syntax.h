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
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;

  clang::Sema *sema = nullptr;

private:
  void InitializeSema(clang::Sema &given) override { sema = &given; }
  void
  HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override {
    walk(*variable);
  }
  void walk(clang::Decl &declaration);
};

/// Null unless the declaration is that of a function, with its body.
clang::FunctionDecl *asDefinition(clang::Decl &declaration);

void declareTarget(clang::Decl &declaration);

/// Visits a statement before those inside it, whose list it may thus change.
void forEachStatement(clang::Stmt *root,
                      llvm::function_ref<void(clang::Stmt &)> visit);

/// A C function that returns nothing.
clang::FunctionDecl *declareFunction(clang::ASTContext &context,
                                     llvm::StringRef name,
                                     llvm::ArrayRef<clang::QualType> parameters,
                                     clang::SourceLocation place);

/// A call of such a function.
clang::CallExpr *makeCall(clang::ASTContext &context, llvm::StringRef name,
                          llvm::ArrayRef<clang::Expr *> arguments,
                          clang::SourceLocation place);

/// The same with texts for arguments, of a function that does not return.
clang::Expr *makeStop(clang::ASTContext &context, llvm::StringRef name,
                      llvm::ArrayRef<std::string> texts,
                      clang::SourceLocation place);

/// "file:line"
std::string describePlace(const clang::ASTContext &context,
                          clang::SourceLocation place);

} // namespace warpstack
