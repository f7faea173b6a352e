// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The GCN simulator, through the HSA API, on hand-written assembly.
#include "Harness.h"

#include <cstring>
#include <fstream>

// Handles are single words, and a status of 0 is success.
using Handle = uint64_t;

struct HsaQueue {
  uint64_t typeAndFeatures;
  uint64_t *packets;
  Handle doorbell;
};

extern "C" {
int hsa_init();
int hsa_shut_down();
int hsa_iterate_agents(int (*)(Handle, void *), void *);
int hsa_amd_agent_iterate_memory_pools(Handle, int (*)(Handle, void *), void *);
int hsa_amd_memory_pool_allocate(Handle, size_t, uint32_t, void **);
int hsa_amd_memory_pool_free(void *);
int hsa_memory_copy(void *, const void *, size_t);
int hsa_code_object_deserialize(const void *, size_t, const char *, Handle *);
int hsa_code_object_destroy(Handle);
int hsa_executable_create_alt(int, int, const char *, Handle *);
int hsa_executable_destroy(Handle);
int hsa_executable_freeze(Handle, const char *);
int hsa_amd_agents_allow_access(uint32_t, const Handle *, void *, void *);
int hsa_amd_register_system_event_handler(int (*)(void *, void *), void *);
int hsa_executable_load_code_object(Handle, Handle, Handle, const char *);
int hsa_executable_get_symbol_by_name(Handle, const char *, const Handle *,
                                      Handle *);
int hsa_executable_symbol_get_info(Handle, int, void *);
int hsa_queue_create(Handle, uint32_t, uint32_t,
                     void (*)(int, HsaQueue *, void *), void *, uint32_t,
                     uint32_t, HsaQueue **);
int hsa_queue_destroy(HsaQueue *);
int hsa_signal_create(int64_t, uint32_t, const Handle *, Handle *);
int hsa_signal_destroy(Handle);
void hsa_signal_store_screlease(Handle, int64_t);
int64_t hsa_signal_wait_scacquire(Handle, int, int64_t, uint64_t, int);
}

namespace gpusim::test {
namespace {

constexpr int hardwareException = 0x1016;
constexpr int apertureViolation = 41;
constexpr int illegalInstruction = 42;
constexpr int memoryFault = 43;

int collect(Handle handle, void *list) {
  static_cast<std::vector<Handle> *>(list)->push_back(handle);
  return 0;
}

/// The body has the buffer in s[6:7], its index in v0 and four times that in
/// v1, 256 bytes of group memory, and 16 of private memory. What it leaves in
/// v2 is stored at its own word of the buffer.
std::string gcnKernel(const std::string &body) {
  return R"(.text
.globl test
.p2align 8
.type test,@function
test:
  s_load_dwordx2 s[6:7], s[4:5], 0
  v_lshlrev_b32 v1, 2, v0
  s_waitcnt lgkmcnt(0)
)" + body +
         R"(
  global_store_dword v1, v2, s[6:7]
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel test
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 16
.end_amdhsa_kernel
)";
}

class Gcn : public Simulator {
protected:
  enum Pool { FineGrained, CoarseGrained };

  void SetUp() override { setenv("GPUSIM_DEVICES", "gfx90a", 1); }

  std::string assemble(const std::string &body) {
    std::ofstream(scratchFile("k.s")) << gcnKernel(body);
    std::string command =
        "cd '" + scratchFile("") +
        "' && '" LLVM_BIN "/llvm-mc' -triple=amdgcn-amd-amdhsa -mcpu=gfx90a "
        "-filetype=obj k.s -o k.o && '" LLVM_BIN "/ld.lld' -shared k.o -o k.so";
    // NOLINTNEXTLINE(bugprone-command-processor)
    EXPECT_EQ(std::system(command.c_str()), 0);
    return readFile(scratchFile("k.so"));
  }

  /// Runs one workgroup in a fresh runtime, and returns the queue's error.
  int execute(const std::string &body, unsigned threads, Pool pool) {
    std::string file = assemble(body);
    EXPECT_EQ(hsa_init(), 0);
    std::vector<Handle> agents;
    std::vector<Handle> pools;
    hsa_iterate_agents(collect, &agents);
    for (Handle agent : agents)
      hsa_amd_agent_iterate_memory_pools(agent, collect, &pools);

    Handle object = 0;
    Handle executable = 0;
    Handle symbol = 0;
    uint64_t kernelObject = 0;
    hsa_code_object_deserialize(file.data(), file.size(), "", &object);
    hsa_executable_create_alt(0, 0, "", &executable);
    EXPECT_EQ(
        hsa_executable_load_code_object(executable, agents[1], object, ""), 0);
    hsa_executable_freeze(executable, "");
    hsa_executable_get_symbol_by_name(executable, "test.kd", &agents[1],
                                      &symbol);
    hsa_executable_symbol_get_info(symbol, 22, &kernelObject);

    void *data = nullptr;
    void *arguments = nullptr;
    hsa_amd_memory_pool_allocate(pool == FineGrained ? pools[0] : pools[2],
                                 size_t{4} * threads, 0, &data);
    hsa_amd_memory_pool_allocate(pools[1], sizeof data, 0, &arguments);
    for (void *block : {data, arguments})
      hsa_amd_agents_allow_access(1, &agents[1], nullptr, block);
    std::memcpy(arguments, &data, sizeof data);
    int status = dispatch(agents[1], kernelObject, arguments, threads);

    output.resize(threads);
    EXPECT_EQ(hsa_memory_copy(output.data(), data, size_t{4} * threads), 0);
    hsa_amd_memory_pool_free(data);
    hsa_amd_memory_pool_free(arguments);
    hsa_executable_destroy(executable);
    hsa_code_object_destroy(object);
    hsa_shut_down();
    return status;
  }

  static int dispatch(Handle agent, uint64_t kernelObject, void *arguments,
                      uint64_t threads) {
    Handle done = 0;
    HsaQueue *queue = nullptr;
    hsa_signal_create(1, 0, nullptr, &done);
    auto onError = [](int status, HsaQueue *, void *signal) {
      hsa_signal_store_screlease(*static_cast<Handle *>(signal), -status);
    };
    auto onFault = [](void *, void *signal) {
      hsa_signal_store_screlease(*static_cast<Handle *>(signal), -memoryFault);
      return 0;
    };
    hsa_amd_register_system_event_handler(onFault, &done);
    hsa_queue_create(agent, 64, 0, onError, &done, 0, 0, &queue);
    constexpr uint64_t upperOne = uint64_t{1} << 32;
    const uint64_t packet[] = {2 | 1 << 16 | threads << 32 | upperOne << 16,
                               1 | threads << 32,
                               1 | upperOne,
                               16 | 256 * upperOne,
                               kernelObject,
                               reinterpret_cast<uint64_t>(arguments),
                               0,
                               done};
    std::memcpy(queue->packets, packet, sizeof packet);
    hsa_signal_store_screlease(queue->doorbell, 0);
    constexpr int less = 2;
    int64_t result = hsa_signal_wait_scacquire(done, less, 1, UINT64_MAX, 0);
    hsa_queue_destroy(queue);
    hsa_signal_destroy(done);
    return static_cast<int>(-result);
  }

  void check(const std::string &body, unsigned threads,
             const std::function<uint32_t(uint32_t)> &expected) {
    ASSERT_EQ(execute(body, threads, CoarseGrained), 0) << body;
    for (uint32_t thread = 0; thread < threads; ++thread)
      ASSERT_EQ(output[thread], expected(thread))
          << body << ", thread " << thread;
  }

  void refuses(int expected, const std::vector<std::string> &parts,
               const std::string &body, Pool pool = CoarseGrained) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(execute(body, 64, pool), expected) << body;
    std::string message = testing::internal::GetCapturedStderr();
    for (const std::string &part : parts)
      EXPECT_CONTAINS(message, part);
  }

  Words output;
};

TEST_F(Gcn, OperandModifiers) {
  check("v_cvt_f32_u32 v2, v0\n v_add_f32_e64 v2, -|v2|, 1.0 mul:2\n"
        "v_cvt_i32_f32 v2, v2",
        64, [](uint32_t t) { return 2 * (1 - t); });
  check("v_mov_b32 v2, 0x1180ff22\n v_add_u32_sdwa v2, sext(v2), v0 "
        "dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 "
        "src1_sel:DWORD",
        64, [](uint32_t t) { return (t - 128) << 16 | 0xff22; });
  check("v_sub_u32_e64 v2, v0, 9 clamp", 64,
        [](uint32_t t) { return t < 9 ? 0 : t - 9; });
}

TEST_F(Gcn, CarriesAndMasksAreForEachLane) {
  check("v_add_co_u32 v3, vcc, -5, v0\n v_mov_b32 v2, 7\n"
        "s_and_saveexec_b64 s[8:9], vcc\n v_addc_co_u32 v2, vcc, 0, v2, vcc\n"
        "s_mov_b64 exec, s[8:9]",
        100, [](uint32_t t) { return t < 5 ? 7 : 8; });
}

TEST_F(Gcn, MovesBetweenLanes) {
  check("v_mov_b32 v2, 50\n v_subrev_u32_dpp v2, v0, v2 row_shr:3", 64,
        [](uint32_t t) { return t % 16 < 3 ? 50 : 50 - (t - 3); });
  check("ds_bpermute_b32 v2, v1, v0 offset:8\n s_waitcnt lgkmcnt(0)", 64,
        [](uint32_t t) { return (t + 2) % 64; });
}

TEST_F(Gcn, BarrierOrdersGroupMemory) {
  check(
      "v_mov_b32 v3, 0\n ds_write_b32 v3, v3\n s_barrier\n ds_add_u32 v3, v0\n"
      "s_barrier\n ds_read_b32 v2, v3\n s_waitcnt lgkmcnt(0)",
      200, [](uint32_t) { return 199 * 200 / 2; });
}

TEST_F(Gcn, PrivateMemoryIsEachThreadsOwnAndStartsAsPoison) {
  std::string store = "buffer_store_dword v0, off, s[0:3], 0 offset:12\n";
  check(store + "buffer_load_dword v2, off, s[0:3], 0 offset:12\n s_waitcnt 0",
        128, [](uint32_t t) { return t; });
  check(store + "buffer_load_dword v2, off, s[0:3], 0 offset:8\n s_waitcnt 0",
        64, [](uint32_t) { return poisonWord; });
}

TEST_F(Gcn, RefusesALoadedValueBeforeItsWait) {
  std::string loads = "global_load_dword v3, v1, s[6:7]\n"
                      "global_load_dword v4, v1, s[6:7]\n s_waitcnt vmcnt(1)\n";
  check(loads + "v_mov_b32 v2, v3", 64, [](uint32_t) { return poisonWord; });
  refuses(illegalInstruction,
          {"before its s_waitcnt", "'v_mov_b32_e32 v2, v4'"},
          loads + "v_mov_b32 v2, v4");
  // Scalar loads return in any order.
  refuses(illegalInstruction, {"before its s_waitcnt"},
          "s_load_dword s8, s[6:7], 0\n s_load_dword s9, s[6:7], 0\n"
          "s_waitcnt lgkmcnt(1)\n v_mov_b32 v2, s8");
}

TEST_F(Gcn, RefusesAccessesOutOfBounds) {
  refuses(memoryFault,
          {"outside an allocation", "kernel test", "thread (63,0,0)"},
          "global_store_dword v1, v0, s[6:7] offset:4");
  refuses(apertureViolation, {"beyond the block's shared memory"},
          "ds_write_b32 v1, v0 offset:4");
  refuses(apertureViolation, {"stack overflow", "16 bytes"},
          "buffer_store_dword v0, off, s[0:3], 0 offset:16");
}

TEST_F(Gcn, RefusesAtomicsThatHardwareLacks) {
  std::string bitwise = "global_atomic_or v1, v0, s[6:7]";
  EXPECT_EQ(execute(bitwise, 64, CoarseGrained), 0);
  EXPECT_EQ(execute("global_atomic_add v1, v0, s[6:7]", 64, FineGrained), 0);
  refuses(apertureViolation, {"host-mapped"}, bitwise, FineGrained);
  refuses(apertureViolation, {"misaligned"},
          "v_mov_b32 v3, 2\n global_atomic_or v3, v0, s[6:7]");
  refuses(apertureViolation, {"private memory"},
          "s_mov_b64 s[8:9], src_private_base\n v_mov_b32 v4, 0\n"
          "v_mov_b32 v5, s9\n flat_atomic_add v[4:5], v0");
}

TEST_F(Gcn, RefusesUnknownInstructionsAndStopsAtATrap) {
  refuses(illegalInstruction, {"unknown instruction", "v_lerp_u8"},
          "v_lerp_u8 v2, v0, v0, v0");
  refuses(hardwareException, {"trapped", "'s_trap 2'"}, "s_trap 2");
}

} // namespace
} // namespace gpusim::test
