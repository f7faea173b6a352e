// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code may take the address of a header's constant, as unoptimized code
// does of std::piecewise_construct. Clang defines it only for the host.
#include "passes/clang/Consumers.h"

using namespace clang;

namespace warpstack {
namespace {

/// Others may hold the addresses of what the device lacks.
bool isTagOrText(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record
             ? record->isEmpty()
             : type->getBaseElementTypeUnsafe()->isIntegralOrEnumerationType();
}

class HeaderConstants : public DeclarationVisitor {
  void visit(Decl &declaration) override {
    auto *variable = dyn_cast<VarDecl>(&declaration);
    if (variable && variable->isFileVarDecl() && variable->isConstexpr() &&
        variable->getASTContext().getSourceManager().isInSystemHeader(
            variable->getLocation()) &&
        variable->hasInit() && isTagOrText(variable->getType()))
      constants.push_back(variable);
  }

  /// The host knows nothing of these, so its table has none of them.
  void HandleTranslationUnit(ASTContext &) override {
    for (VarDecl *variable : constants)
      if (variable->isUsed() && !variable->hasAttr<OMPDeclareTargetDeclAttr>())
        declareTarget(*variable);
  }

  std::vector<VarDecl *> constants;
};

} // namespace

std::unique_ptr<ASTConsumer> createHeaderConstants() {
  return std::make_unique<HeaderConstants>();
}

} // namespace warpstack
