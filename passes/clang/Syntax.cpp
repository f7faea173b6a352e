// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/clang/Syntax.h"

#include "clang/AST/DeclFriend.h"

using namespace clang;

namespace warpstack {

bool DeclarationVisitor::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl *declaration : group)
    walk(*declaration);
  return true;
}

void DeclarationVisitor::walk(Decl &declaration) {
  if (declaration.isInvalidDecl() || declaration.isTemplated())
    return;
  visit(declaration);
  if (auto *befriended = dyn_cast<FriendDecl>(&declaration);
      befriended && befriended->getFriendDecl())
    walk(*befriended->getFriendDecl());
  if (auto *scope = dyn_cast<DeclContext>(&declaration))
    for (Decl *member : scope->decls())
      walk(*member);
}

FunctionDecl *asDefinition(Decl &declaration) {
  auto *function = dyn_cast<FunctionDecl>(&declaration);
  return function && function->doesThisDeclarationHaveABody() &&
                 function->getBody()
             ? function
             : nullptr;
}

void declareTarget(Decl &declaration) {
  declaration.addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(
      declaration.getASTContext(), OMPDeclareTargetDeclAttr::MT_To,
      OMPDeclareTargetDeclAttr::DT_Any,
      /*IndirectExpr=*/nullptr, /*Indirect=*/false, /*Level=*/0));
}

Expr *makeCall(ASTContext &context, StringRef name, ArrayRef<std::string> texts,
               SourceLocation place) {
  auto decay = [&](Expr *operand, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(context, type, kind, operand, nullptr,
                                    VK_PRValue, {});
  };
  DeclContext *scope = context.getTranslationUnitDecl();
  if (context.getLangOpts().CPlusPlus)
    scope = LinkageSpecDecl::Create(context, scope, place, place,
                                    LinkageSpecLanguageIDs::C,
                                    /*HasBraces=*/false);
  QualType textType = context.getPointerType(context.CharTy.withConst());
  QualType type = context.getFunctionType(
      context.VoidTy, SmallVector<QualType>(texts.size(), textType), {});
  FunctionDecl *callee =
      FunctionDecl::Create(context, scope, place, place,
                           &context.Idents.get(name), type, nullptr, SC_Extern);
  callee->addAttr(NoThrowAttr::CreateImplicit(context));
  callee->addAttr(C11NoReturnAttr::CreateImplicit(context));

  SmallVector<ParmVarDecl *> parameters;
  SmallVector<Expr *> arguments;
  for (const std::string &text : texts) {
    parameters.push_back(ParmVarDecl::Create(context, callee, place, place,
                                             nullptr, textType, nullptr,
                                             SC_None, nullptr));
    arguments.push_back(decay(
        clang::StringLiteral::Create(
            context, text, StringLiteralKind::Ordinary, /*Pascal=*/false,
            context.getStringLiteralArrayType(context.CharTy, text.size()),
            place),
        textType, CK_ArrayToPointerDecay));
  }
  callee->setParams(parameters);
  Expr *named = DeclRefExpr::Create(context, {}, {}, callee, false, place, type,
                                    VK_LValue);
  return CallExpr::Create(
      context,
      decay(named, context.getPointerType(type), CK_FunctionToPointerDecay),
      arguments, context.VoidTy, VK_PRValue, place, {});
}

std::string describePlace(const ASTContext &context, SourceLocation place) {
  PresumedLoc found = context.getSourceManager().getPresumedLoc(place);
  return found.isValid()
             ? found.getFilename() + (":" + std::to_string(found.getLine()))
             : "an unknown place";
}

} // namespace warpstack
