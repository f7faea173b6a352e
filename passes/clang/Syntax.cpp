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

// Not recursive, since generated expressions can be very deep.
void forEachStatement(Stmt *root, llvm::function_ref<void(Stmt &)> visit) {
  for (SmallVector<Stmt *> pending = {root}; !pending.empty();) {
    Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    visit(*statement);
    if (auto *region = dyn_cast<CapturedStmt>(statement))
      pending.push_back(region->getCapturedStmt());
    append_range(pending, statement->children());
  }
}

FunctionDecl *declareFunction(ASTContext &context, StringRef name,
                              ArrayRef<QualType> parameters,
                              SourceLocation place) {
  DeclContext *scope = context.getTranslationUnitDecl();
  if (context.getLangOpts().CPlusPlus)
    scope = LinkageSpecDecl::Create(context, scope, place, place,
                                    LinkageSpecLanguageIDs::C,
                                    /*HasBraces=*/false);
  FunctionDecl *function = FunctionDecl::Create(
      context, scope, place, place, &context.Idents.get(name),
      context.getFunctionType(context.VoidTy, parameters, {}), nullptr,
      SC_Extern);
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  SmallVector<ParmVarDecl *> declared;
  for (QualType type : parameters)
    declared.push_back(ParmVarDecl::Create(context, function, place, place,
                                           nullptr, type, nullptr, SC_None,
                                           nullptr));
  function->setParams(declared);
  return function;
}

CallExpr *makeCall(ASTContext &context, StringRef name,
                   ArrayRef<Expr *> arguments, SourceLocation place) {
  FunctionDecl *callee = declareFunction(
      context, name,
      to_vector(map_range(arguments, std::mem_fn(&Expr::getType))), place);
  Expr *named = DeclRefExpr::Create(context, {}, {}, callee, false, place,
                                    callee->getType(), VK_LValue);
  return CallExpr::Create(
      context,
      ImplicitCastExpr::Create(
          context, context.getPointerType(callee->getType()),
          CK_FunctionToPointerDecay, named, nullptr, VK_PRValue, {}),
      arguments, context.VoidTy, VK_PRValue, place, {});
}

Expr *makeStop(ASTContext &context, StringRef name, ArrayRef<std::string> texts,
               SourceLocation place) {
  SmallVector<Expr *> arguments;
  for (const std::string &text : texts)
    arguments.push_back(ImplicitCastExpr::Create(
        context, context.getPointerType(context.CharTy.withConst()),
        CK_ArrayToPointerDecay,
        clang::StringLiteral::Create(
            context, text, StringLiteralKind::Ordinary, /*Pascal=*/false,
            context.getStringLiteralArrayType(context.CharTy, text.size()),
            place),
        nullptr, VK_PRValue, {}));
  CallExpr *call = makeCall(context, name, arguments, place);
  call->getDirectCallee()->addAttr(C11NoReturnAttr::CreateImplicit(context));
  return call;
}

std::string describePlace(const ASTContext &context, SourceLocation place) {
  PresumedLoc found = context.getSourceManager().getPresumedLoc(place);
  return found.isValid()
             ? found.getFilename() + (":" + std::to_string(found.getLine()))
             : "an unknown place";
}

} // namespace warpstack
