// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "GcnHarness.h"

#include <algorithm>
#include <cstring>
#include <fstream>

namespace gpusim::test {
namespace {

int collect(Handle handle, void *list) {
  static_cast<std::vector<Handle> *>(list)->push_back(handle);
  return 0;
}

/// Far enough below zero that packets which complete meanwhile do not matter.
constexpr int64_t errorUnit = -1024;

void noteError(int status, HsaQueue *, void *signal) {
  hsa_signal_store_screlease(*static_cast<Handle *>(signal),
                             status * errorUnit);
}

} // namespace

void Gcn::start(Variables variables, Pool pool) {
  stop();
  variables.try_emplace("GPUSIM_DEVICES", "gfx90a");
  processor = variables["GPUSIM_DEVICES"];
  processor = processor.substr(0, processor.find(','));
  configure(variables);
  ASSERT_EQ(hsa_init(), 0);
  cleanUps.emplace_back(hsa_shut_down);

  std::vector<Handle> agents;
  hsa_iterate_agents(collect, &agents);
  host = agents.at(0);
  gpu = agents.at(1);
  pools.clear();
  for (Handle agent : agents)
    hsa_amd_agent_iterate_memory_pools(agent, collect, &pools);

  pending = createSignal(0);
  auto onMemoryFault = [](void *, void *signal) {
    noteError(MemoryFault, nullptr, signal);
    return 0;
  };
  hsa_amd_register_system_event_handler(onMemoryFault, &pending);
  data = allocate(pool, 4 * bufferWords);
  arguments = allocate(Arguments, sizeof data);
  std::memcpy(arguments, &data, sizeof data);
  queue = createQueue();
}

void Gcn::stop() {
  for (; !cleanUps.empty(); cleanUps.pop_back())
    cleanUps.back()();
}

void Gcn::TearDown() {
  stop();
  Simulator::TearDown();
}

void *Gcn::allocate(Pool pool, size_t size) {
  void *block = nullptr;
  EXPECT_EQ(hsa_amd_memory_pool_allocate(pools[pool], size, 0, &block), 0);
  EXPECT_EQ(hsa_amd_agents_allow_access(1, &gpu, nullptr, block), 0);
  cleanUps.emplace_back([=] { hsa_amd_memory_pool_free(block); });
  return block;
}

Handle Gcn::createSignal(int64_t value) {
  Handle signal = 0;
  EXPECT_EQ(hsa_signal_create(value, 0, nullptr, &signal), 0);
  cleanUps.emplace_back([=] { hsa_signal_destroy(signal); });
  return signal;
}

HsaQueue *Gcn::createQueue() {
  HsaQueue *created = nullptr;
  EXPECT_EQ(hsa_queue_create(gpu, 64, 0, noteError, &pending, 0, 0, &created),
            0);
  cleanUps.emplace_back([=] { hsa_queue_destroy(created); });
  return created;
}

std::string Gcn::source(const std::string &body) const {
  bool locatesScratch = processor == "gfx906" || processor == "gfx90a";
  std::string text = R"(.text
.globl test
.p2align 8
.type test,@function
test:)";
  text += locatesScratch ? R"(
  s_mov_b64 flat_scratch, s[6:7]
  s_load_dwordx2 s[6:7], s[4:5], 0)"
                         : R"(
  s_mov_b32 s8, s2
  s_load_dwordx2 s[6:7], s[0:1], 0)";
  text += R"(
  v_lshlrev_b32 v1, 2, v0
  s_waitcnt lgkmcnt(0)
)" + body +
          R"(
  global_store_dword v1, v2, s[6:7]
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel test
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 24
)";
  text += locatesScratch ? ".amdhsa_user_sgpr_private_segment_buffer 1\n"
                           ".amdhsa_user_sgpr_flat_scratch_init 1\n"
                         : ".amdhsa_enable_private_segment 1\n";
  if (processor == "gfx90a" || processor == "gfx942")
    text += ".amdhsa_accum_offset 56\n";
  return text + directives + "\n.end_amdhsa_kernel\n";
}

std::string Gcn::assemble(const std::string &body, const std::string &rest) {
  std::ofstream(scratchFile("k.s")) << source(body) << rest << "\n";
  std::string command =
      "cd '" + scratchFile("") +
      "' && '" LLVM_BIN "/llvm-mc' -triple=amdgcn-amd-amdhsa -mcpu=" +
      processor + " -mattr=+wavefrontsize" + std::to_string(lanes) +
      " -filetype=obj k.s -o k.o && '" LLVM_BIN "/ld.lld' -shared k.o -o k.so";
  // NOLINTNEXTLINE(bugprone-command-processor)
  EXPECT_EQ(std::system(command.c_str()), 0) << body;
  return readFile(scratchFile("k.so"));
}

int Gcn::loadFile(const std::string &file) {
  Handle reader = 0;
  hsa_code_object_reader_create_from_memory(file.data(), file.size(), &reader);
  hsa_executable_create_alt(0, 0, "", &executable);
  cleanUps.emplace_back(
      [created = executable] { hsa_executable_destroy(created); });
  int status = hsa_executable_load_agent_code_object(executable, gpu, reader,
                                                     "", nullptr);
  hsa_code_object_reader_destroy(reader);
  return status;
}

uint64_t Gcn::kernelObject() {
  Handle symbol = 0;
  uint64_t object = 0;
  EXPECT_EQ(
      hsa_executable_get_symbol_by_name(executable, "test.kd", &gpu, &symbol),
      0);
  EXPECT_EQ(hsa_executable_symbol_get_info(symbol, 22, &object), 0);
  return object;
}

uint64_t Gcn::loadKernel(const std::string &body) {
  EXPECT_EQ(loadFile(assemble(body)), 0);
  EXPECT_EQ(hsa_executable_freeze(executable, ""), 0);
  return kernelObject();
}

void Gcn::publish(HsaQueue *target, const std::array<uint64_t, 8> &words) {
  hsa_signal_subtract_relaxed(pending, -1);
  uint64_t index = hsa_queue_add_write_index_scacq_screl(target, 1);
  target->packets[index % 64] = words;
  hsa_signal_store_screlease(target->doorbell, static_cast<int64_t>(index));
}

void Gcn::submit(const Packet &packet, HsaQueue *target) {
  constexpr uint64_t upper = uint64_t{1} << 32;
  publish(target ? target : queue,
          {packet.header | 1 << 16 | packet.threads * upper | upper << 16,
           1 | packet.threads * upper * packet.groups, 1 | upper,
           packet.privateBytes | 256 * upper, packet.kernel,
           reinterpret_cast<uint64_t>(packet.arguments ? packet.arguments
                                                       : arguments),
           0, pending});
}

void Gcn::submitBarrier(uint16_t header,
                        const std::vector<Handle> &dependencies) {
  std::array<uint64_t, 8> words{header};
  std::ranges::copy(dependencies, &words[1]);
  words.back() = pending;
  publish(queue, words);
}

int Gcn::finish() {
  return static_cast<int>(
      hsa_signal_wait_scacquire(pending, Less, 1, UINT64_MAX, 0) / errorUnit);
}

Words Gcn::readBuffer(size_t count) {
  Words words(count);
  EXPECT_EQ(hsa_memory_copy(words.data(), data, 4 * count), 0);
  return words;
}

void Gcn::check(const std::string &body, unsigned threads,
                const std::function<uint32_t(uint32_t)> &expected) {
  submit({loadKernel(body), threads});
  ASSERT_EQ(finish(), 0) << body;
  Words output = readBuffer(threads);
  for (uint32_t thread = 0; thread < threads; ++thread)
    ASSERT_EQ(output[thread], expected(thread))
        << body << ", thread " << thread;
}

void Gcn::expectRefusal(int expected, const std::vector<std::string> &parts,
                        const Packet &packet) {
  testing::internal::CaptureStderr();
  submit(packet);
  int status = finish();
  std::string message = testing::internal::GetCapturedStderr();
  EXPECT_EQ(status, expected) << message;
  for (const std::string &part : parts)
    EXPECT_CONTAINS(message, part);
}

void Gcn::refuses(int expected, const std::vector<std::string> &parts,
                  const std::string &body, Pool pool) {
  SCOPED_TRACE(body);
  start({{"GPUSIM_DEVICES", processor}}, pool);
  expectRefusal(expected, parts, {loadKernel(body)});
}

} // namespace gpusim::test
