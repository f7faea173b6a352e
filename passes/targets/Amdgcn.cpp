// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "entry-abi/Tag.h"
#include "passes/clang/Languages.h"
#include "passes/targets/EmbeddedBitcode.h"
#include "passes/targets/Target.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;

WARPSTACK_EMBED_BITCODE(amdgcnEntrySupport, "EntrySupport.amdgcn.bc")
WARPSTACK_EMBED_BITCODE(amdgcnFileLibrary, "Files.amdgcn.bc")
WARPSTACK_EMBED_BITCODE(amdgcnSchedules, "Schedules.amdgcn.bc")
WARPSTACK_EMBED_BITCODE(amdgcnRegions, "Regions.amdgcn.bc")
WARPSTACK_EMBED_BITCODE(amdgcnLocks, "Locks.amdgcn.bc")
WARPSTACK_EMBED_BITCODE(amdgcnTasks, "Tasks.amdgcn.bc")

namespace warpstack {
namespace {

// sliceBytes = bytesPerWarp / lanes;
// slotBase   = stackBase + slot * warpsPerSlot * lanes * sliceBytes;
// slice      = slotBase + linearThreadIndex * sliceBytes;
//
// $3 is a temporary, and $4 takes the carries, which are zero. Every generation
// from GFX8 on has these instructions.
constexpr char Stub[] = R"(; warpstack entry
	v_alignbit_b32 $1, $7, $6, $10
	v_mul_lo_u32 $3, $8, $9
	v_lshlrev_b32 $3, $10, $3
	v_mad_u64_u32 $0, $4, $3, $1, $5
	v_mad_u32_u24 $3, $13, $15, $12
	v_mad_u32_u24 $3, $3, $14, $11
	v_mad_u64_u32 $2, $4, $3, $1, $0)";
constexpr char StubConstraints[] = "=&v,=&v,=&v,=&v,=&s,v,v,v,v,v,n,v,v,v,v,v";

/// Of workgroup_size_x, which y follows, in an HSA dispatch packet.
constexpr uint64_t BlockSizeOffset = 4;

constexpr StringLiteral UnusedInputMarks[] = {
    "amdgpu-no-cluster-id-x",   "amdgpu-no-cluster-id-y",
    "amdgpu-no-cluster-id-z",   "amdgpu-no-dispatch-id",
    "amdgpu-no-dispatch-ptr",   "amdgpu-no-flat-scratch-init",
    "amdgpu-no-workgroup-id-x", "amdgpu-no-workgroup-id-y",
    "amdgpu-no-workgroup-id-z", "amdgpu-no-workitem-id-x",
    "amdgpu-no-workitem-id-y",  "amdgpu-no-workitem-id-z"};

bool hasWideWaves(const Function &function) {
  StringRef features =
      function.getFnAttribute("target-features").getValueAsString();
  if (features.contains("+wavefrontsize64"))
    return true;
  AMDGPU::GPUKind processor = AMDGPU::parseArchAMDGCN(
      function.getFnAttribute("target-cpu").getValueAsString());
  return !features.contains("+wavefrontsize32") &&
         !(AMDGPU::getArchAttrAMDGCN(processor) & AMDGPU::FEATURE_WAVE32);
}

class Amdgcn final : public Target {
  std::vector<Function *> kernels(Module &module) const override {
    std::vector<Function *> found;
    for (Function &function : module)
      if (!function.isDeclarationForLinker() &&
          function.getCallingConv() == CallingConv::AMDGPU_KERNEL)
        found.push_back(&function);
    return found;
  }

  uint32_t entryRequirements(const Function &kernel) const override {
    return hasWideWaves(kernel) ? abi::GroupContext | abi::WideWarps
                                : abi::GroupContext;
  }

  StubOutputs emitStub(IRBuilderBase &builder,
                       const StubInputs &inputs) const override {
    Type *wide = builder.getInt64Ty();
    Type *word = builder.getInt32Ty();
    uint32_t lanes = abi::warpSizeOf(
        entryRequirements(*builder.GetInsertBlock()->getParent()));
    SmallVector<Value *> operands = {
        inputs.stackBase,
        builder.CreateTrunc(inputs.bytesPerWarp, word),
        builder.CreateTrunc(builder.CreateLShr(inputs.bytesPerWarp, 32), word),
        inputs.slot,
        inputs.warpsPerSlot,
        builder.getInt32(Log2_32(lanes))};
    for (Intrinsic::ID index :
         {Intrinsic::amdgcn_workitem_id_x, Intrinsic::amdgcn_workitem_id_y,
          Intrinsic::amdgcn_workitem_id_z})
      operands.push_back(builder.CreateIntrinsic(word, index, {}));
    Value *packet =
        builder.CreateIntrinsic(builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS),
                                Intrinsic::amdgcn_dispatch_ptr, {});
    Value *sizes = builder.CreateLoad(
        word, builder.CreatePtrAdd(packet, builder.getInt64(BlockSizeOffset)));
    operands.push_back(builder.CreateAnd(sizes, UINT16_MAX));
    operands.push_back(builder.CreateLShr(sizes, 16));

    auto *type = FunctionType::get(
        StructType::get(wide, word, wide, word, builder.getIntNTy(lanes)),
        to_vector(map_range(operands, std::mem_fn(&Value::getType))), false);
    Value *results = builder.CreateCall(
        InlineAsm::get(type, Stub, StubConstraints, /*hasSideEffects=*/false),
        operands);
    return {builder.CreateExtractValue(results, 0, "slot.base"),
            builder.CreateExtractValue(results, 1, "slice.bytes"),
            builder.CreateExtractValue(results, 2, "slice")};
  }

  bool endsThread(const CallBase &call) const override {
    if (auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
      return StringRef(assembly->getAsmString()).contains("s_endpgm");
    return call.getIntrinsicID() == Intrinsic::amdgcn_endpgm;
  }

  bool isSystemFunction(StringRef name) const override {
    return name.starts_with("__ocml_") || name.starts_with("__ockl_");
  }

  bool needsNestedLoops() const override { return true; }
  bool hasAcquiringAtomics(const Function &) const override { return true; }
  unsigned lanesInStep(const Function &function) const override {
    return hasWideWaves(function) ? 64 : 32;
  }
  bool hasDriverPrintf() const override { return false; }

  /// OpenMP's device runtime joins the code only in the link.
  bool awaitsLink(const Module &module) const override {
    if (module.getModuleFlag("openmp-device"))
      return !module.getNamedGlobal("__omp_rtl_device_environment");
    return any_of(module, [](const Function &function) {
      return function.hasFnAttribute(RelocatableHipAttribute);
    });
  }

  ArrayRef<StringLiteral> unusedInputMarks() const override {
    return UnusedInputMarks;
  }
  StringRef entrySupport() const override { return amdgcnEntrySupport(); }
  StringRef fileLibrary() const override { return amdgcnFileLibrary(); }
  OpenMpPatches openMpPatches() const override {
    return {amdgcnLocks(), amdgcnRegions(), amdgcnSchedules(), amdgcnTasks()};
  }
};

} // namespace

std::unique_ptr<Target> createAmdgcnTarget() {
  return std::make_unique<Amdgcn>();
}

} // namespace warpstack
