// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What in a function or a variable no offload compiler can take. Some of it
// would stop that compiler as it reads the unit, whether or not a kernel
// reaches it.
#pragma once

#include <set>
#include <string>

struct symtab_node;
union tree_node;

namespace warpstack::gcc {

class Obstacles {
public:
  /// A reason such as "it uses long double at a.c:3", or "".
  std::string find(symtab_node &symbol);

private:
  /// The name of a kind of real that the type leads to, or "".
  std::string findInType(tree_node *type);
  std::string findInOperand(tree_node *operand);
  std::string findInScope(tree_node *block);

  std::set<tree_node *> plainTypes;
};

} // namespace warpstack::gcc
