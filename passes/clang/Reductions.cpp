// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang reduces across GPU threads with helpers that know only constant sizes.
// Given a variable length, it crashes, loops or drops all but one element. So
// such an item's private copy becomes a scalar that Clang does not reduce:
//
//   T own [[gnu::cleanup(finish)]] = (start(&own, &item, bytes, op), identity);
//
// passes/workarounds/VariableReductions.cpp then gives `own` its full length.
#include "passes/clang/Consumers.h"

#include "entry-abi/Sections.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warpstack {
namespace {

using abi::Reducer;

std::optional<Reducer> reducerOf(const OMPReductionClause &clause) {
  if (clause.getModifier() == OMPC_REDUCTION_task)
    return std::nullopt;
  std::string name = clause.getNameInfo().getAsString();
  return llvm::StringSwitch<std::optional<Reducer>>(name)
      .Case("operator+", Reducer::Add)
      .Case("operator-", Reducer::Add)
      .Case("operator*", Reducer::Multiply)
      .Case("operator&", Reducer::BitAnd)
      .Case("operator|", Reducer::BitOr)
      .Case("operator^", Reducer::BitXor)
      .Case("operator&&", Reducer::And)
      .Case("operator||", Reducer::Or)
      .Case("min", Reducer::Min)
      .Case("max", Reducer::Max)
      .Default(std::nullopt);
}

/// How the routines' names end for such items, or "" if there are none.
std::string suffixFor(QualType type, Reducer reducer,
                      const ASTContext &context) {
  if (const auto *complex = type->getAs<ComplexType>();
      complex && reducer == Reducer::Add)
    type = complex->getElementType();
  int64_t bytes = context.getTypeSizeInChars(type).getQuantity();
  if (type->isSpecificBuiltinType(BuiltinType::Float) ||
      type->isSpecificBuiltinType(BuiltinType::Double))
    return "f" + std::to_string(bytes);
  if (!type->isIntegerType() || type->isBitIntType() || bytes > 8)
    return "";
  return (type->isBooleanType()         ? "b"
          : type->isSignedIntegerType() ? "i"
                                        : "u") +
         std::to_string(bytes);
}

/// Makes the expressions for one item.
class Builder {
public:
  Builder(ASTContext &context, SourceLocation place)
      : context(context), place(place), size(context.getSizeType()) {}

  Expr *number(uint64_t value) const {
    return IntegerLiteral::Create(context, llvm::APInt(64, value), size, place);
  }

  Expr *addressOf(Expr *object) const {
    return UnaryOperator::Create(context, object, UO_AddrOf, context.VoidPtrTy,
                                 VK_PRValue, OK_Ordinary, place,
                                 /*CanOverflow=*/false, {});
  }

  Expr *binary(Expr *left, BinaryOperatorKind kind, Expr *right) const {
    return BinaryOperator::Create(context, left, right, kind, right->getType(),
                                  VK_PRValue, OK_Ordinary, place, {});
  }

  Expr *bytesOf(Expr *item, QualType element) const {
    auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts());
    if (!section)
      return sizeOf(item->getType());
    Expr *bytes = sizeOf(element);
    for (; section; section = dyn_cast<ArraySectionExpr>(
                        section->getBase()->IgnoreParenImpCasts()))
      bytes = binary(bytes, BO_Mul, lengthOf(*section));
    return bytes;
  }

private:
  Expr *sizeOf(QualType type) const {
    return new (context) UnaryExprOrTypeTraitExpr(
        UETT_SizeOf, context.getTrivialTypeSourceInfo(type, place), size, place,
        place);
  }

  Expr *asSize(Expr *integer) const {
    if (integer->isGLValue())
      integer = ImplicitCastExpr::Create(
          context, integer->getType().getUnqualifiedType(), CK_LValueToRValue,
          integer, nullptr, VK_PRValue, {});
    return ImplicitCastExpr::Create(context, size, CK_IntegralCast, integer,
                                    nullptr, VK_PRValue, {});
  }

  Expr *lengthOf(ArraySectionExpr &section) const {
    if (section.getLength())
      return asSize(section.getLength());
    if (section.getColonLocFirst().isInvalid())
      return number(1);
    QualType row = ArraySectionExpr::getBaseOriginalType(section.getBase());
    Expr *whole = binary(sizeOf(row), BO_Div,
                         sizeOf(context.getAsArrayType(row)->getElementType()));
    return section.getLowerBound()
               ? binary(whole, BO_Sub, asSize(section.getLowerBound()))
               : whole;
  }

  ASTContext &context;
  SourceLocation place;
  QualType size;
};

/// Returns false, and changes nothing, if the library cannot reduce the item.
bool rewrite(OMPReductionClause &clause, unsigned index, ASTContext &context) {
  Expr *item = clause.varlist_begin()[index];
  auto *copy = cast<DeclRefExpr>(clause.privates().begin()[index]);
  auto *own = cast<VarDecl>(copy->getDecl());
  Expr *&combiner = clause.reduction_ops().begin()[index];
  QualType element = context.getBaseElementType(own->getType());
  std::optional<Reducer> reducer = reducerOf(clause);
  // The program's own combiner is a call.
  if (!reducer || !isa<BinaryOperator>(combiner->IgnoreImplicit()) ||
      !own->hasInit())
    return false;
  std::string suffix = suffixFor(element, *reducer, context);
  if (suffix.empty())
    return false;

  SourceLocation place = item->getExprLoc();
  Builder build(context, place);
  own->setType(element);
  Expr *address = build.addressOf(DeclRefExpr::Create(
      context, {}, {}, own, false, place, element, VK_LValue));
  Expr *start =
      makeCall(context, abi::StartSectionPrefix + suffix,
               {address, build.addressOf(item), build.bytesOf(item, element),
                build.number(static_cast<uint64_t>(*reducer))},
               place);
  own->setInit(build.binary(start, BO_Comma, own->getInit()));
  own->addAttr(CleanupAttr::CreateImplicit(
      context, declareFunction(context, abi::FinishSectionPrefix + suffix,
                               {context.VoidPtrTy}, place)));
  // Clang's helpers go by the expression's type, and so move no bytes.
  copy->setType(context.getConstantArrayType(
      element, llvm::APInt(64, 0), nullptr, ArraySizeModifier::Normal, 0));
  return true;
}

class VariableReductions : public DeclarationVisitor {
  void visit(Decl &declaration) override {
    const FunctionDecl *function = asDefinition(declaration);
    if (!function)
      return;
    llvm::SmallPtrSet<const Stmt *, 8> inRegions;
    forEachStatement(function->getBody(), [&](Stmt &statement) {
      auto *directive = dyn_cast<OMPExecutableDirective>(&statement);
      if (!directive)
        return;
      if (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()))
        forEachStatement(directive, [&](Stmt &inner) {
          if (isa<OMPExecutableDirective>(inner))
            inRegions.insert(&inner);
        });
      adjust(*directive, inRegions.contains(directive) ? nullptr : function);
    });
  }

  /// With `function`, a refusal counts only if that turns out to be device
  /// code.
  void adjust(OMPExecutableDirective &directive, const FunctionDecl *function) {
    // One thread combines the results of its own lanes.
    if (llvm::is_contained({llvm::omp::OMPD_simd, llvm::omp::OMPD_target_simd},
                           directive.getDirectiveKind()))
      return;
    for (OMPClause *any : directive.clauses())
      if (auto *clause = dyn_cast<OMPReductionClause>(any))
        adjust(*clause, function);
  }

  void adjust(OMPReductionClause &clause, const FunctionDecl *function) {
    // Clang keeps a scan's partial results where only one thread sees them.
    if (clause.getModifier() == OMPC_REDUCTION_inscan)
      return refuse(*clause.varlist_begin(), function,
                    "warpstack: on a GPU, Clang cannot share a scan among "
                    "threads; make this a plain or a simd loop");
    for (auto [index, copy] : llvm::enumerate(clause.privates()))
      if (copy && isLongArray(copy->getType()) &&
          !rewrite(clause, index, sema->getASTContext()) &&
          copy->getType()->isVariablyModifiedType())
        refuse(copy, function,
               "warpstack: on a GPU, Clang can reduce an array of variable "
               "length only with a built-in operator on integers, float or "
               "double; give it a constant length");
  }

  /// Clang's helpers would copy all of a long one, in each step of their tree.
  bool isLongArray(QualType type) const {
    constexpr int64_t MostBytes = 1024;
    return type->isArrayType() &&
           (type->isVariablyModifiedType() ||
            (!type->isDependentType() &&
             sema->getASTContext().getTypeSizeInChars(type).getQuantity() >
                 MostBytes));
  }

  void refuse(const Expr *item, const FunctionDecl *function,
              StringRef message) {
    if (!refused.insert(item).second)
      return;
    SourceLocation place = item->getExprLoc();
    unsigned error =
        sema->getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0");
    if (function)
      sema->targetDiag(place, error, function) << message;
    else
      sema->getDiagnostics().Report(place, error) << message;
  }

  /// A lambda is met both as an expression and as a function.
  llvm::SmallPtrSet<const Expr *, 4> refused;
};

} // namespace

std::unique_ptr<ASTConsumer> createVariableReductions() {
  return std::make_unique<VariableReductions>();
}

} // namespace warpstack
