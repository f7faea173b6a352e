// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"
#include "ptx/Image.h"
#include "ptx/Unit.h"

namespace gpusim::ptx {

/// PTX units that have been linked, and perhaps loaded into memory.
class Program {
public:
  /// Parses and links. Throws ImageError.
  Program(const Image &image, unsigned architecture);

  /// Gives every symbol an address. `serial` keeps the addresses of different
  /// programs' functions apart.
  void load(AddressSpace &memory, Owner owner, unsigned serial);
  void unload(AddressSpace &memory);

  const std::deque<Unit> &allUnits() const { return units; }
  /// A kernel, or a visible function. libgomp asks the driver for both.
  const Function *findFunction(std::string_view name) const;
  /// Finds a variable in global or constant memory.
  const Variable *findVariable(std::string_view name) const;
  const Function *functionAt(uint64_t address) const;

  /// Every block has room for all of the program's shared variables, so that
  /// each has one address. Dynamic shared memory starts here.
  uint64_t sharedExtent() const { return sharedEnd; }
  /// The shared memory that the kernel would be charged for on hardware.
  static uint64_t staticSharedBytes(const Function &kernel);

private:
  void parse(const Image &image, unsigned architecture);
  void collectDefinitions();
  void bindNames(Unit &unit);
  void findReferences(Unit &unit, bool mustResolve);
  void layOutSharedMemory();
  void findKnownStacks();
  const Symbol *findDefinition(std::string_view name) const;

  std::deque<Unit> units;
  std::unordered_map<std::string_view, Symbol *> exported;
  std::vector<const Function *> functions;
  std::vector<uint64_t> allocations;
  uint64_t firstFunctionAddress = 0;
  uint64_t sharedEnd = 0;
};

} // namespace gpusim::ptx
