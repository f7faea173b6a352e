// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/split/Extractor.h"

#include "entry-abi/SymbolTable.h"
#include "entry-abi/Tag.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// Copies globals from one module to another of the same context.
class Copier final : public ValueMaterializer {
public:
  explicit Copier(Module &module) : module(module) {}

  /// Makes the global, with no body or initializer yet.
  void declare(const GlobalValue &from) {
    GlobalValue *copy = nullptr;
    if (const auto *alias = dyn_cast<GlobalAlias>(&from)) {
      auto *made =
          GlobalAlias::create(from.getValueType(), from.getAddressSpace(),
                              from.getLinkage(), from.getName(), &module);
      made->copyAttributesFrom(alias);
      copy = made;
    } else if (const auto *variable = dyn_cast<GlobalVariable>(&from)) {
      auto *made = new GlobalVariable(
          module, from.getValueType(), variable->isConstant(),
          from.getLinkage(), nullptr, from.getName(), nullptr,
          from.getThreadLocalMode(), from.getAddressSpace());
      made->copyAttributesFrom(variable);
      copy = made;
    } else {
      auto *made = Function::Create(cast<FunctionType>(from.getValueType()),
                                    from.getLinkage(), from.getAddressSpace(),
                                    from.getName(), &module);
      if (const auto *function = dyn_cast<Function>(&from))
        made->copyAttributesFrom(function);
      copy = made;
    }
    auto *object = dyn_cast<GlobalObject>(copy);
    if (const Comdat *comdat = from.getComdat(); comdat && object) {
      object->setComdat(module.getOrInsertComdat(comdat->getName()));
      object->getComdat()->setSelectionKind(comdat->getSelectionKind());
    }
    copies[&from] = copy;
  }

  void define(const GlobalValue &from) {
    if (const auto *alias = dyn_cast<GlobalAlias>(&from)) {
      map(alias)->setAliasee(map(alias->getAliasee()));
    } else if (const auto *variable = dyn_cast<GlobalVariable>(&from)) {
      if (variable->hasInitializer())
        map(variable)->setInitializer(map(variable->getInitializer()));
      SmallVector<std::pair<unsigned, MDNode *>> attachments;
      variable->getAllMetadata(attachments);
      for (auto [kind, node] : attachments)
        map(variable)->addMetadata(kind, *map(node));
    } else if (const auto *function = dyn_cast<Function>(&from);
               function && !function->isDeclaration()) {
      Function *copy = map(function);
      for (auto [argument, copied] : zip(function->args(), copy->args())) {
        copied.setName(argument.getName());
        copies[&argument] = &copied;
      }
      SmallVector<ReturnInst *> returns;
      CloneFunctionInto(copy, function, copies,
                        CloneFunctionChangeType::DifferentModule, returns, "",
                        nullptr, nullptr, this);
    }
  }

  template <typename T>
  T *map(const T *from) {
    if constexpr (std::is_base_of_v<Metadata, T>)
      return MapMetadata(from, copies, RF_None, nullptr, this);
    else
      return cast<T>(MapValue(static_cast<const Value *>(from), copies, RF_None,
                              nullptr, this));
  }

private:
  /// Only metadata can name a global that was not reached.
  Value *materialize(Value *value) override {
    return isa<GlobalValue>(value) ? PoisonValue::get(value->getType())
                                   : nullptr;
  }

  Module &module;
  ValueToValueMapTy copies;
};

const Constant *subjectOf(const MDNode &node) {
  for (const MDOperand &operand : node.operands())
    if (auto *global = mdconst::dyn_extract_or_null<GlobalValue>(operand))
      return global;
  return nullptr;
}

void addList(Module &module, Copier &copier, StringRef name,
             ArrayRef<Constant *> elements) {
  if (elements.empty())
    return;
  auto *type = ArrayType::get(elements[0]->getType(), elements.size());
  Constant *list = copier.map(ConstantArray::get(type, elements));
  new GlobalVariable(module, type, /*isConstant=*/false,
                     GlobalValue::AppendingLinkage, list, name);
}

} // namespace

Extractor::Extractor(const Module &source, const ReferenceGraph &graph)
    : source(source), graph(graph) {
  // Cloning a function lists its compile unit. OpenMP's list of every target
  // region is only for Clang's front end.
  for (const NamedMDNode &list : source.named_metadata())
    if (list.getName() != "llvm.dbg.cu" && list.getName() != "omp_offload.info")
      for (const MDNode *node : list.operands())
        annotations[subjectOf(*node)].push_back({&list, node});
  // Linking repeats each input's unchanging notes, such as llvm.ident.
  DenseSet<std::pair<const NamedMDNode *, const MDNode *>> seen;
  erase_if(annotations[nullptr], [&](const Annotation &annotation) {
    return !seen.insert({annotation.list, annotation.node}).second;
  });

  for (bool forCompiler : {false, true}) {
    SmallVector<GlobalValue *> globals;
    collectUsedGlobalVariables(source, globals, forCompiler);
    (forCompiler ? compilerUsed : used).insert(globals.begin(), globals.end());
  }
  for (const GlobalVariable &variable : source.globals())
    if (variable.getName().starts_with(abi::SymbolTablePrefix))
      modelTable = &variable;
}

/// The inputs' tables list other groups' kernels, so each group gets a new one.
GlobalVariable *Extractor::addSymbolTable(Module &module,
                                          const Group &group) const {
  abi::SymbolTableHeader header;
  std::string names;
  for (const Function *kernel : group.kernels)
    if (module.getNamedValue((abi::TagPrefix + kernel->getName()).str())) {
      names.append(kernel->getName()).push_back('\0');
      ++header.count;
    }
  if (!modelTable || names.empty())
    return nullptr;
  header.nameBytes = names.size();
  std::string bytes(reinterpret_cast<const char *>(&header), sizeof header);
  Constant *contents = ConstantDataArray::getString(
      module.getContext(), bytes + names, /*AddNull=*/false);
  auto *table = new GlobalVariable(
      module, contents->getType(), modelTable->isConstant(),
      modelTable->getLinkage(), contents,
      abi::SymbolTablePrefix + utohexstr(xxh3_64bits(names), true, 16), nullptr,
      GlobalValue::NotThreadLocal, modelTable->getAddressSpace());
  table->copyAttributesFrom(modelTable);
  return table;
}

std::unique_ptr<Module> Extractor::extract(const Group &group) const {
  std::vector<ReferenceGraph::Node> roots;
  roots.reserve(group.kernels.size());
  for (const Function *kernel : group.kernels)
    roots.push_back(*graph.find(kernel));
  for (const Constant *element :
       concat<Constant *const>(group.constructors, group.destructors))
    roots.push_back(*graph.find(element));
  std::vector<const GlobalValue *> globals;
  for (ReferenceGraph::Node node : graph.reachedFrom(roots))
    if (const auto *global = dyn_cast<GlobalValue>(&graph.value(node)))
      globals.push_back(global);

  // Named for a kernel and not for a path, so that the output is reproducible.
  auto module = std::make_unique<Module>(group.kernels[0]->getName(),
                                         source.getContext());
  module->setTargetTriple(source.getTargetTriple());
  module->setDataLayout(source.getDataLayout());
  module->setModuleInlineAsm(source.getModuleInlineAsm());

  Copier copier(*module);
  auto annotate = [&](const Constant *subject) {
    if (auto found = annotations.find(subject); found != annotations.end())
      for (auto [list, node] : found->second)
        module->getOrInsertNamedMetadata(list->getName())
            ->addOperand(copier.map(node));
  };
  for (const GlobalValue *global : globals)
    copier.declare(*global);
  annotate(nullptr);
  std::vector<GlobalValue *> keep;
  std::vector<GlobalValue *> keepForCompiler;
  for (const GlobalValue *global : globals) {
    copier.define(*global);
    annotate(global);
    if (used.contains(global))
      keep.push_back(copier.map(global));
    if (compilerUsed.contains(global))
      keepForCompiler.push_back(copier.map(global));
  }
  // Cloning makes the list even for code with no debug information.
  if (NamedMDNode *units = module->getNamedMetadata("llvm.dbg.cu");
      units && units->getNumOperands() == 0)
    module->eraseNamedMetadata(units);

  addList(*module, copier, "llvm.global_ctors", group.constructors);
  addList(*module, copier, "llvm.global_dtors", group.destructors);
  if (GlobalVariable *table = addSymbolTable(*module, group))
    keep.push_back(table);
  appendToUsed(*module, keep);
  appendToCompilerUsed(*module, keepForCompiler);
  return module;
}

} // namespace warpstack::package
