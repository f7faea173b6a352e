// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs hand-written GCN assembly through the HSA API.
#pragma once

#include "Harness.h"

// Handles are single words, and a status of 0 is success.
using Handle = uint64_t;

/// Two instructions, and the wait states that they need between them.
struct WaitRule {
  std::string write;
  unsigned states;
  const char *use;

  /// The two, with that many between them.
  std::string after(unsigned given) const {
    return write + (given ? "\n s_nop " + std::to_string(given - 1) : "") +
           "\n" + use;
  }
};

struct HsaQueue {
  uint64_t typeAndFeatures;
  std::array<uint64_t, 8> *packets;
  Handle doorbell;
};

extern "C" {
int hsa_init();
int hsa_shut_down();
int hsa_iterate_agents(int (*)(Handle, void *), void *);
int hsa_agent_get_info(Handle, int, void *);
int hsa_agent_iterate_isas(Handle, int (*)(Handle, void *), void *);
int hsa_isa_get_info_alt(Handle, int, void *);
int hsa_amd_register_system_event_handler(int (*)(void *, void *), void *);
int hsa_amd_agent_iterate_memory_pools(Handle, int (*)(Handle, void *), void *);
int hsa_amd_memory_pool_allocate(Handle, size_t, uint32_t, void **);
int hsa_amd_memory_pool_free(void *);
int hsa_amd_agents_allow_access(uint32_t, const Handle *, void *, void *);
int hsa_amd_memory_fill(void *, uint32_t, size_t);
int hsa_amd_memory_lock(void *, size_t, const Handle *, int, void **);
int hsa_amd_memory_unlock(void *);
int hsa_amd_memory_async_copy(void *, Handle, const void *, Handle, size_t,
                              uint32_t, const Handle *, Handle);
int hsa_memory_copy(void *, const void *, size_t);
int hsa_code_object_reader_create_from_memory(const void *, size_t, Handle *);
int hsa_code_object_reader_destroy(Handle);
int hsa_executable_create_alt(int, int, const char *, Handle *);
int hsa_executable_destroy(Handle);
int hsa_executable_load_agent_code_object(Handle, Handle, Handle, const char *,
                                          Handle *);
int hsa_executable_freeze(Handle, const char *);
int hsa_executable_get_symbol_by_name(Handle, const char *, const Handle *,
                                      Handle *);
int hsa_executable_symbol_get_info(Handle, int, void *);
int hsa_queue_create(Handle, uint32_t, uint32_t,
                     void (*)(int, HsaQueue *, void *), void *, uint32_t,
                     uint32_t, HsaQueue **);
int hsa_queue_destroy(HsaQueue *);
uint64_t hsa_queue_add_write_index_scacq_screl(HsaQueue *, uint64_t);
uint64_t hsa_queue_cas_write_index_relaxed(HsaQueue *, uint64_t, uint64_t);
uint64_t hsa_queue_load_write_index_scacquire(HsaQueue *);
uint64_t hsa_queue_load_read_index_relaxed(HsaQueue *);
int hsa_signal_create(int64_t, uint32_t, const Handle *, Handle *);
int hsa_signal_destroy(Handle);
int64_t hsa_signal_load_relaxed(Handle);
void hsa_signal_store_screlease(Handle, int64_t);
void hsa_signal_subtract_relaxed(Handle, int64_t);
void hsa_signal_xor_scacquire(Handle, int64_t);
int64_t hsa_signal_exchange_acq_rel(Handle, int64_t);
int64_t hsa_signal_cas_screlease(Handle, int64_t, int64_t);
int64_t hsa_signal_wait_scacquire(Handle, int, int64_t, uint64_t, int);
int hsa_amd_signal_async_handler(Handle, int, int64_t,
                                 bool (*)(int64_t, void *), void *);
}

namespace gpusim::test {

enum HsaStatus : int {
  ApertureViolation = 41,
  IllegalInstruction = 42,
  MemoryFault = 43,
  InvalidArgument = 0x1001,
  InvalidAllocation = 0x1003,
  InvalidSignal = 0x1006,
  OutOfResources = 0x1008,
  IncompatibleArguments = 0x100d,
  InvalidIsa = 0x100f,
  InvalidCodeObject = 0x1010,
  FrozenExecutable = 0x1012,
  InvalidSymbolName = 0x1013,
  HardwareException = 0x1016,
};

enum SignalCondition : int { Equal, NotEqual, Less };

struct Packet {
  enum Header : uint16_t {
    Kernel = 2,
    BarrierAnd,
    BarrierOr = 5,
    BarrierBit = 1 << 8
  };

  uint64_t kernel = 0;
  uint32_t threads = 64;
  uint32_t groups = 1;
  uint16_t header = Kernel;
  uint32_t privateBytes = 16;
  /// By default, the address of the test's buffer.
  void *arguments = nullptr;
};

/// Gives each test a fresh runtime with a queue, and a buffer on the GPU.
class Gcn : public Simulator {
protected:
  enum Pool { FineGrained, Arguments, CoarseGrained };

  void SetUp() override { start(); }
  void TearDown() override;

  /// Starts again, with these variables. The first device runs the kernels.
  void start(Variables variables = {}, Pool pool = CoarseGrained);
  void startOn(const char *device) { start({{"GPUSIM_DEVICES", device}}); }
  /// Memory that the GPU may use, for as long as the runtime lasts.
  void *allocate(Pool pool, size_t size);
  Handle createSignal(int64_t value);
  HsaQueue *createQueue();

  /// A code object with the kernel `test`, followed by `rest`.
  ///
  /// The body has the buffer in s[6:7], the group's index in s8, its own in v0
  /// and four times that in v1, 56 vector registers, 256 bytes of group memory,
  /// and 16 of private memory. What it leaves in v2 is stored at its own word
  /// of the buffer.
  std::string assemble(const std::string &body, const std::string &rest = "");
  /// Loads into a new `executable`, and returns the status.
  int loadFile(const std::string &file);
  uint64_t kernelObject();
  /// Assembles, loads and freezes.
  uint64_t loadKernel(const std::string &body);

  /// Without a `target`, these use the test's own queue.
  void submit(const Packet &packet, HsaQueue *target = nullptr);
  void submitBarrier(uint16_t header, const std::vector<Handle> &dependencies);
  /// Waits for every packet, and returns the first error.
  int finish();
  Words readBuffer(size_t count);

  /// Expects each thread of one group to leave `expected(thread)`.
  void check(const std::string &body, unsigned threads,
             const std::function<uint32_t(uint32_t)> &expected);
  /// Expects the packet to fail so, and to print all of `parts`.
  void expectRefusal(int expected, const std::vector<std::string> &parts,
                     const Packet &packet);
  /// The same for a body, in a fresh runtime with the same processor.
  void refuses(int expected, const std::vector<std::string> &parts,
               const std::string &body, Pool pool = CoarseGrained);

  /// For the kernels that are assembled next. Only gfx1100 has a choice.
  unsigned lanes = 64;
  /// More lines for their descriptors.
  std::string directives;

  Handle host = 0;
  Handle gpu = 0;
  std::vector<Handle> pools;
  Handle executable = 0;
  HsaQueue *queue = nullptr;
  void *data = nullptr;
  /// The number of packets in flight, or else the negated error.
  Handle pending = 0;

private:
  void stop();
  std::string source(const std::string &body) const;
  void publish(HsaQueue *target, const std::array<uint64_t, 8> &words);

  std::string processor;
  void *arguments = nullptr;
  std::vector<std::function<void()>> cleanUps;
};

} // namespace gpusim::test
