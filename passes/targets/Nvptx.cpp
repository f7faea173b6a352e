// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/targets/EmbeddedBitcode.h"
#include "passes/targets/Target.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

WARPSTACK_EMBED_BITCODE(nvptxEntrySupport, "EntrySupport.nvptx.bc")
WARPSTACK_EMBED_BITCODE(nvptxFileLibrary, "Files.nvptx.bc")
WARPSTACK_EMBED_BITCODE(nvptxSchedules, "Schedules.nvptx.bc")
WARPSTACK_EMBED_BITCODE(nvptxRegions, "Regions.nvptx.bc")
WARPSTACK_EMBED_BITCODE(nvptxLocks, "Locks.nvptx.bc")
WARPSTACK_EMBED_BITCODE(nvptxTasks, "Tasks.nvptx.bc")

namespace warpstack {
namespace {

// slotBase   = stackBase + slot * warpsPerSlot * bytesPerWarp;
// sliceBytes = bytesPerWarp / 32;
// slice      = slotBase + linearThreadIndex * sliceBytes;
constexpr char Stub[] = R"({ // warpstack entry
	.reg .u32 %thread, %size, %index;
	.reg .u64 %wide;
	mov.u32 %thread, %tid.z;
	mov.u32 %size, %ntid.y;
	mov.u32 %index, %tid.y;
	mad.lo.u32 %thread, %thread, %size, %index;
	mov.u32 %size, %ntid.x;
	mov.u32 %index, %tid.x;
	mad.lo.u32 %thread, %thread, %size, %index;
	mul.wide.u32 %wide, $5, $6;
	mad.lo.u64 $0, %wide, $4, $3;
	shr.u64 %wide, $4, 5;
	cvt.u32.u64 $1, %wide;
	mad.wide.u32 $2, %thread, $1, $0;
	})";

/// Before LLVM 20 only metadata says which functions are kernels.
SmallPtrSet<const Function *, 8> annotatedKernels(const Module &module) {
  SmallPtrSet<const Function *, 8> kernels;
  const NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations)
    return kernels;
  for (const MDNode *node : annotations->operands())
    for (unsigned key = 1; key + 1 < node->getNumOperands(); key += 2)
      if (node->getOperand(key).equalsStr("kernel"))
        kernels.insert(
            mdconst::dyn_extract_or_null<Function>(node->getOperand(0)));
  return kernels;
}

bool isVoltaOrLater(const Function &function) {
  StringRef name = function.getFnAttribute("target-cpu").getValueAsString();
  unsigned number = 0;
  return name.consume_front("sm_") && !name.consumeInteger(10, number) &&
         number >= 70;
}

class Nvptx final : public Target {
  std::vector<Function *> kernels(Module &module) const override {
    auto annotated = annotatedKernels(module);
    std::vector<Function *> found;
    for (Function &function : module)
      if (!function.isDeclarationForLinker() &&
          (function.getCallingConv() == CallingConv::PTX_Kernel ||
           annotated.contains(&function)))
        found.push_back(&function);
    return found;
  }

  uint32_t entryRequirements(const Function &) const override { return 0; }

  StubOutputs emitStub(IRBuilderBase &builder,
                       const StubInputs &inputs) const override {
    Type *wide = builder.getInt64Ty();
    Type *word = builder.getInt32Ty();
    auto *type = FunctionType::get(StructType::get(wide, word, wide),
                                   {wide, wide, word, word}, false);
    Value *results =
        builder.CreateCall(InlineAsm::get(type, Stub, "=&l,=&r,=l,l,l,r,r",
                                          /*hasSideEffects=*/false),
                           {inputs.stackBase, inputs.bytesPerWarp, inputs.slot,
                            inputs.warpsPerSlot});
    return {builder.CreateExtractValue(results, 0, "slot.base"),
            builder.CreateExtractValue(results, 1, "slice.bytes"),
            builder.CreateExtractValue(results, 2, "slice")};
  }

  bool endsThread(const CallBase &call) const override {
    if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
      return exitInstruction.match(assembly->getAsmString());
    return call.getCalledOperand()->getName() == "llvm.nvvm.exit";
  }

  bool isSystemFunction(StringRef name) const override {
    return is_contained({"vprintf", "malloc", "free", "__assertfail"}, name) ||
           name.starts_with("__nv_") || name.starts_with("__nvvm_");
  }

  bool hasAcquiringAtomics(const Function &function) const override {
    return isVoltaOrLater(function);
  }
  unsigned lanesInStep(const Function &function) const override {
    return isVoltaOrLater(function) ? 1 : 32;
  }

  bool needsNestedLoops() const override { return false; }
  bool hasDriverPrintf() const override { return true; }
  bool awaitsLink(const Module &) const override { return false; }
  ArrayRef<StringLiteral> unusedInputMarks() const override { return {}; }
  StringRef entrySupport() const override { return nvptxEntrySupport(); }
  StringRef fileLibrary() const override { return nvptxFileLibrary(); }
  OpenMpPatches openMpPatches() const override {
    return {nvptxLocks(), nvptxRegions(), nvptxSchedules(), nvptxTasks()};
  }

  const Regex exitInstruction{"(^|[^[:alnum:]_])exit[[:space:]]*;"};
};

} // namespace

std::unique_ptr<Target> createNvptxTarget() {
  return std::make_unique<Nvptx>();
}

} // namespace warpstack
