// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What GCC emitted for one translation unit, and what it knew about it. A
// target's code works from this alone, and includes nothing of GCC.
#pragma once

#include "gcc-plugin/core/Options.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace warpstack::gcc {

struct EmittedFunction {
  enum Role { Ordinary, OpenMpKernel, OpenAccKernel };

  /// The name that messages show: mangled, without the suffixes of clones.
  std::string symbol;
  Role role = Ordinary;
  /// A location_t.
  unsigned location = 0;
  bool addressTaken = false;
  /// The body of a parallel region or task, which only libgomp calls.
  bool outlined = false;
  bool callsPointer = false;
  bool isVariadic = false;
  /// For amdgcn: at least the bytes of its parameters that come on the stack.
  uint64_t stackParameterBytes = 0;
  /// A function of a device archive that has the attribute no_stack_protector.
  bool mayUseRedZone = false;
  /// What GCC printed between the previous function and this one.
  std::string precedingText;
  std::string assembly;

  /// It writes to what libgomp has just allocated, unchecked, on the stack.
  bool copiesForTask() const {
    return symbol.find("._omp_cpyfn.") != std::string::npos;
  }
};

struct Unit {
  Options options;
  std::vector<EmittedFunction> functions;
  /// Functions that the unit calls, and that are neither defined here nor known
  /// to be leaves of the prebuilt libraries. They may need any amount of stack,
  /// and may call back.
  std::set<std::string> foreignFunctions;
  /// Functions of other units whose addresses it takes.
  std::set<std::string> addressedFunctions;
  /// What GCC printed after the last function.
  std::string closingText;
};

/// Every function in a target's form, or nothing once `parse` has refused one.
template <typename Function>
std::optional<std::vector<Function>>
parseAll(const Unit &unit,
         std::optional<Function> (*parse)(const EmittedFunction &)) {
  std::vector<Function> functions;
  for (const EmittedFunction &source : unit.functions) {
    std::optional<Function> function = parse(source);
    if (!function)
      return std::nullopt;
    functions.push_back(std::move(*function));
  }
  return functions;
}

void reportError(const EmittedFunction &function, const std::string &message);
void reportUnitError(const std::string &message);

/// Says what was done to a function, or why not, under -fopt-info.
void remark(const Unit &unit, const EmittedFunction &function,
            const std::string &message);

} // namespace warpstack::gcc
