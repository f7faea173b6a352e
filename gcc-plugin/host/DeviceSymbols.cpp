// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/host/DeviceSymbols.h"

#include "gcc-plugin/core/Names.h"
#include "gcc-plugin/host/Obstacles.h"
#include "gcc-plugin/programs/Attributes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr char DeclareTarget[] = "omp declare target";

/// A table of virtual functions, or a type_info.
bool isClassTable(tree declaration) {
  return VAR_P(declaration) && is_global_var(declaration) &&
         DECL_ARTIFICIAL(declaration) && DECL_NAME(declaration) &&
         std::string_view(IDENTIFIER_POINTER(DECL_NAME(declaration)))
             .starts_with("_ZT");
}

bool isOnlyForHost(tree declaration) {
  return hasAttribute(declaration, "omp declare target host") ||
         hasAttribute(declaration, "omp target device_ancestor_host");
}

/// Whether the host's program can name it in a `target update`.
bool isOwnVariable(tree declaration) {
  return VAR_P(declaration) && TREE_STATIC(declaration) &&
         !DECL_EXTERNAL(declaration) && !DECL_ARTIFICIAL(declaration) &&
         !DECL_COMDAT(declaration) && !DECL_ONE_ONLY(declaration) &&
         !DECL_THREAD_LOCAL_P(declaration) &&
         !DECL_HARD_REGISTER(declaration) &&
         !decl_function_context(declaration) &&
         !DECL_IN_SYSTEM_HEADER(declaration) && DECL_SIZE(declaration) &&
         !integer_zerop(DECL_SIZE(declaration)) &&
         !hasAttribute(declaration, "omp declare target link");
}

void offload(symtab_node &symbol) {
  symbol.offloadable = true;
  if (!hasAttribute(symbol.decl, OptionalAttribute))
    addAttribute(symbol.decl, OptionalAttribute);
}

void addWhatIsNeeded() {
  std::vector<symtab_node *> pending;
  symtab_node *node = nullptr;
  FOR_EACH_DEFINED_SYMBOL(node) {
    if (node->offloadable)
      pending.push_back(node);
  }
  while (!pending.empty()) {
    symtab_node *user = pending.back();
    pending.pop_back();
    for (symtab_node *used : usesOf(*user)) {
      // A copy of any other variable would differ from the host's, unasked.
      tree declaration = used->decl;
      bool mayCopy = !VAR_P(declaration) || TREE_READONLY(declaration) ||
                     isClassTable(declaration) ||
                     decl_function_context(declaration) ||
                     DECL_ARTIFICIAL(declaration);
      if (used->offloadable || !isDefinedHere(*used) || !mayCopy ||
          isOnlyForHost(declaration))
        continue;
      offload(*used);
      pending.push_back(used);
    }
  }
}

void leaveConstructorToDevice(cgraph_node &function) {
  tree declaration = function.decl;
  if (DECL_STATIC_CONSTRUCTOR(declaration))
    addAttribute(
        declaration, ConstructorAttribute,
        build_int_cst(integer_type_node, function.get_init_priority()));
  if (DECL_STATIC_DESTRUCTOR(declaration))
    addAttribute(
        declaration, DestructorAttribute,
        build_int_cst(integer_type_node, function.get_fini_priority()));
  DECL_STATIC_CONSTRUCTOR(declaration) = DECL_STATIC_DESTRUCTOR(declaration) =
      false;
  function.mark_force_output();
}

bool runsAtStartOrEnd(tree declaration) {
  return !VAR_P(declaration) && (DECL_STATIC_CONSTRUCTOR(declaration) ||
                                 DECL_STATIC_DESTRUCTOR(declaration));
}

/// The offload compiler refuses a unit that refers to one of its own symbols
/// that it did not get. So what refers to such a one is left out as well.
std::map<symtab_node *, std::string> findRefusals() {
  std::map<symtab_node *, std::string> reasons;
  std::multimap<symtab_node *, symtab_node *> users;
  std::vector<symtab_node *> refused;
  Obstacles obstacles;
  symtab_node *node = nullptr;
  FOR_EACH_DEFINED_SYMBOL(node) {
    for (symtab_node *used : usesOf(*node))
      users.emplace(used, node);
    if (std::string reason = isOnlyForHost(node->decl)
                                 ? "it is declared for the host alone"
                                 : obstacles.find(*node);
        !reason.empty()) {
      reasons[node] = reason;
      refused.push_back(node);
    }
  }
  for (size_t next = 0; next < refused.size(); ++next) {
    symtab_node *used = refused[next];
    for (auto [user, end] = users.equal_range(used); user != end; ++user)
      if (reasons
              .try_emplace(user->second,
                           "it uses '" +
                               readableName(assemblerName(used->decl)) +
                               "', and " + reasons[used])
              .second)
        refused.push_back(user->second);
  }
  return reasons;
}

tree makeRefusalsVariable() {
  tree variable =
      build_decl(BUILTINS_LOCATION, VAR_DECL,
                 get_identifier("__warpstack_refusals"), char_type_node);
  TREE_STATIC(variable) = DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) =
      DECL_PRESERVE_P(variable) = true;
  varpool_node::add(variable);
  varpool_node::get(variable)->analyze();
  offload(*varpool_node::get(variable));
  return variable;
}

void refuse(symtab_node &symbol, const std::string &reason, Scope scope,
            tree &refusals) {
  tree declaration = symbol.decl;
  std::string name = assemblerName(declaration);
  symbol.offloadable = false;
  if (hasAttribute(declaration, "omp target entrypoint") ||
      (scope == Scope::Program && runsAtStartOrEnd(declaration)))
    error_at(DECL_SOURCE_LOCATION(declaration),
             "warpstack: %s cannot run on the device: %s",
             readableName(name).c_str(), reason.c_str());
  if (!TREE_PUBLIC(declaration))
    return;
  if (!refusals)
    refusals = makeRefusalsVariable();
  addAttribute(refusals, RefusalAttribute,
               stringOf((name + " " + reason).c_str()));
}

/// The host's table and the device's list the same variables.
void updateTable(const std::vector<symtab_node *> &symbols) {
  std::set<tree> listed;
  unsigned kept = 0;
  for (tree variable : offload_vars)
    if (symtab_node *node = symtab_node::get(variable);
        node && node->offloadable && listed.insert(variable).second)
      (*offload_vars)[kept++] = variable;
  vec_safe_truncate(offload_vars, kept);
  for (symtab_node *symbol : symbols)
    if (symbol->offloadable && !symbol->alias && isOwnVariable(symbol->decl) &&
        listed.insert(symbol->decl).second)
      vec_safe_push(offload_vars, symbol->decl);
}

void addWholeUnit(Scope scope) {
  std::map<symtab_node *, std::string> reasons = findRefusals();
  std::vector<symtab_node *> symbols;
  symtab_node *node = nullptr;
  FOR_EACH_DEFINED_SYMBOL(node) { symbols.push_back(node); }
  std::ranges::reverse(symbols);

  tree refusals = NULL_TREE;
  for (symtab_node *symbol : symbols) {
    if (auto reason = reasons.find(symbol); reason != reasons.end()) {
      refuse(*symbol, reason->second, scope, refusals);
      continue;
    }
    offload(*symbol);
    if (!runsAtStartOrEnd(symbol->decl))
      continue;
    // Later releases make a second constructor for `declare target` variables.
    if (assemblerName(symbol->decl).starts_with("_GLOBAL__off_"))
      DECL_STATIC_CONSTRUCTOR(symbol->decl) =
          DECL_STATIC_DESTRUCTOR(symbol->decl) = false;
    else if (scope == Scope::Program)
      leaveConstructorToDevice(*dyn_cast<cgraph_node *>(symbol));
  }
  updateTable(symbols);
}

} // namespace

void declareVariablesOf(tree function) {
  static constexpr walk_tree_fn Declare = [](tree *part, int *,
                                             void *) -> tree {
    if (isOwnVariable(*part) && !hasAttribute(*part, DeclareTarget)) {
      addAttribute(*part, DeclareTarget);
      varpool_node::get_create(*part)->offloadable = true;
    }
    return NULL_TREE;
  };
  auto findRegions = [](tree *part, int *, void *) -> tree {
    if (TREE_CODE(*part) == OMP_TARGET)
      walk_tree_without_duplicates(&OMP_TARGET_BODY(*part), Declare, nullptr);
    return NULL_TREE;
  };
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), findRegions,
                               nullptr);
}

unsigned unmapClassTables(function *body) {
  auto visit = [](gimple_stmt_iterator *at, bool *, walk_stmt_info *) -> tree {
    auto *region = dyn_cast<gomp_target *>(gsi_stmt(*at));
    if (!region || !is_gimple_omp_offloaded(region))
      return NULL_TREE;
    for (tree *clause = gimple_omp_target_clauses_ptr(region); *clause;)
      if (OMP_CLAUSE_CODE(*clause) == OMP_CLAUSE_MAP &&
          isClassTable(OMP_CLAUSE_DECL(*clause)))
        *clause = OMP_CLAUSE_CHAIN(*clause);
      else
        clause = &OMP_CLAUSE_CHAIN(*clause);
    return NULL_TREE;
  };
  walk_stmt_info walk = {};
  walk_gimple_seq(gimple_body(body->decl), visit, nullptr, &walk);
  return 0;
}

void chooseDeviceSymbols(Scope scope) {
  if (scope == Scope::Declared)
    addWhatIsNeeded();
  else
    addWholeUnit(scope);
}

} // namespace warpstack::gcc
