// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the passes need to know about a GPU. There is one file for each.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <memory>
#include <vector>

namespace warpstack {

/// The same number on every target.
constexpr unsigned GlobalAddressSpace = 1;

class Target {
public:
  /// The values that locate a thread's stack.
  struct StubInputs {
    llvm::Value *stackBase, *bytesPerWarp, *slot, *warpsPerSlot;
  };
  struct StubOutputs {
    llvm::Value *slotBase, *sliceBytes, *slice;
  };
  /// The bitcode of the files with these names in runtime-stubs/device/clang.
  struct OpenMpPatches {
    llvm::StringRef locks, regions, schedules, tasks;
  };

  virtual ~Target() = default;

  /// The defined ones, in the module's order.
  virtual std::vector<llvm::Function *> kernels(llvm::Module &module) const = 0;
  /// The bits of abi::Requirement that an entry has on this processor.
  virtual uint32_t entryRequirements(const llvm::Function &kernel) const = 0;
  /// The assembly that finds the calling thread's slice.
  virtual StubOutputs emitStub(llvm::IRBuilderBase &builder,
                               const StubInputs &inputs) const = 0;
  /// Whether the call ends the thread without returning through its kernel.
  virtual bool endsThread(const llvm::CallBase &call) const = 0;
  /// Whether an external function is the driver's or the vendor's, and so
  /// never comes back to code with a soft frame.
  virtual bool isSystemFunction(llvm::StringRef name) const = 0;
  /// Whether the back end turns all control flow into nested loops and ifs.
  virtual bool needsNestedLoops() const = 0;
  /// Whether an atomic operation can do the work of a fence after it.
  virtual bool hasAcquiringAtomics(const llvm::Function &function) const = 0;
  /// The threads that run in step: while one of them spins, the others wait.
  virtual unsigned lanesInStep(const llvm::Function &function) const = 0;
  /// Whether printf works without the file service.
  virtual bool hasDriverPrintf() const = 0;
  /// Whether the toolchain links this module as bitcode, whatever its flags.
  virtual bool awaitsLink(const llvm::Module &module) const = 0;
  /// The attributes by which the optimizer says that a function never asks the
  /// hardware for something that our device code does.
  virtual llvm::ArrayRef<llvm::StringLiteral> unusedInputMarks() const = 0;
  /// The bitcode of runtime-stubs/device/clang/EntrySupport.cpp.
  virtual llvm::StringRef entrySupport() const = 0;
  /// The bitcode of runtime-stubs/device/files.
  virtual llvm::StringRef fileLibrary() const = 0;
  virtual OpenMpPatches openMpPatches() const = 0;
};

std::unique_ptr<Target> createNvptxTarget();
std::unique_ptr<Target> createAmdgcnTarget();

/// Null if the module is not for a supported GPU.
std::unique_ptr<Target> createTarget(const llvm::Module &module);

} // namespace warpstack
