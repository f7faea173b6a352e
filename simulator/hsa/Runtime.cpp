// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Initialization, and the properties of the system and its agents.
#include "hsa/Runtime.h"

#include "core/Text.h"

#include <unistd.h>

namespace gpusim::hsa {
namespace {

constexpr uint64_t timestampHertz = 100'000'000;

/// The process that loaded the library. A forked child has no device.
const pid_t loadingProcess = getpid();

[[gnu::destructor]] void writeCountersAtExit() {
  if (getpid() != loadingProcess)
    return;
  Runtime &runtime = Runtime::get();
  std::lock_guard guard(runtime.scheduler.mutex);
  // Without a GPU of this vendor's, the file is the other library's to write.
  if (runtime.agents.size() > 1)
    runtime.counters.write(runtime.settings.statsPath);
}

void configure(Runtime &runtime) {
  try {
    runtime.settings = Settings::fromEnvironment();
  } catch (const std::invalid_argument &error) {
    refuse(InvalidArgument, error.what());
  }
  runtime.agents.clear();
  runtime.agents.emplace_back(0, "host", 1);
  for (const std::string &name : runtime.settings.devices) {
    if (!name.starts_with("gfx"))
      continue;
    if (name != "gfx906" && name != "gfx90a")
      refuse(InvalidArgument,
             concat("GPUSIM_DEVICES has ", name,
                    ", but only gfx906 and gfx90a are simulated"));
    runtime.agents.emplace_back(runtime.agents.size(), name,
                                runtime.settings.multiprocessors);
  }
}

void answerName(void *result, const std::string &name) {
  std::array<char, 64> padded{};
  name.copy(padded.data(), padded.size() - 1);
  answer(result, padded);
}

void describe(const Agent &agent, int attribute, void *result) {
  constexpr uint16_t groupSize = gcn::Dispatch::maxGroupSize;
  const std::pair<int, uint32_t> words[] = {
      {2, !agent.isHost()}, // Takes kernel dispatch packets.
      {3, 1},               // The large machine model.
      {4, agent.isHost()},  // The full profile.
      {6, gcn::waveSize},
      {8, groupSize},
      {10, UINT32_MAX}, // Grid size.
      {12, 128},        // Queues.
      {13, 64},         // The smallest queue.
      {14, 4096},       // The largest queue.
      {15, 0},          // Queues take many producers.
      {16, agent.ordinal},
      {17, !agent.isHost()}, // The device type.
      {0xa001, 64},          // Cache line.
      {0xa002, agent.residency.multiprocessors()},
      {0xa003, 1000}, // Clock rate, in MHz.
      {0xa004, agent.ordinal},
      {0xa00a, gcn::Dispatch::computeUnit.warps},
      {0xa00b, 4}}; // SIMD units in a compute unit.
  for (auto [number, value] : words)
    if (number == attribute)
      return answer(result, value);
  switch (attribute) {
  case 0:
    return answerName(result, agent.processor);
  case 1:
    return answerName(result, agent.isHost() ? "CPU" : "AMD");
  case 7:
    return answer(result, std::array{groupSize, groupSize, groupSize});
  case 9:
    return answer(result, std::array{UINT32_MAX, UINT32_MAX, UINT32_MAX});
  case 19:
    return answer(result, reinterpret_cast<uintptr_t>(&agent));
  case 0xa009:
    return answerName(result, "Simulated " + agent.processor);
  case 0xa016:
    return answer(result, timestampHertz);
  default:
    throw Failure{InvalidArgument};
  }
}

} // namespace

Agent::Agent(unsigned ordinal, std::string processor, unsigned computeUnits)
    : ordinal(ordinal), processor(std::move(processor)),
      residency(computeUnits, gcn::Dispatch::computeUnit) {
  if (isHost())
    pools = {{this, Pool::FineGrained},
             {this, Pool::FineGrained | Pool::Arguments}};
  else
    pools = {{this, Pool::CoarseGrained}};
}

Runtime &Runtime::get() {
  static auto *runtime = new Runtime;
  return *runtime;
}

Agent &Runtime::agent(Agent *handle) {
  require(std::ranges::any_of(
              agents, [&](const Agent &known) { return &known == handle; }),
          InvalidAgent);
  return *handle;
}

void refuse(Status status, const std::string &reason) {
  report(reason);
  throw Failure{status};
}

Status enter(const std::function<void(Runtime &)> &body,
             bool needsInitialization) {
  Runtime &runtime = Runtime::get();
  std::lock_guard guard(runtime.scheduler.mutex);
  ++runtime.counters.driverCalls;
  try {
    require(runtime.users != 0 || !needsInitialization, NotInitialized);
    body(runtime);
    return Success;
  } catch (const Failure &failure) {
    return failure.status;
  } catch (const std::bad_alloc &) {
    return OutOfResources;
  }
}

GPUSIM_HSA_API Status hsa_init() {
  return enter(
      [](Runtime &runtime) {
        if (runtime.users == 0)
          configure(runtime);
        ++runtime.users;
      },
      false);
}

GPUSIM_HSA_API Status hsa_shut_down() {
  return enter([](Runtime &runtime) { --runtime.users; });
}

GPUSIM_HSA_API Status hsa_status_string(Status status, const char **text) {
  constexpr std::pair<Status, const char *> texts[] = {
      {Success, "no error"},
      {InvalidArgument, "an argument is invalid"},
      {InvalidAllocation, "the allocation is invalid"},
      {InvalidAgent, "the agent is invalid"},
      {OutOfResources, "out of resources"},
      {InvalidPacket, "the packet is malformed"},
      {NotInitialized, "the runtime is not initialized"},
      {InvalidCodeObject, "the code object is invalid"},
      {InvalidSymbolName, "there is no symbol of that name"},
      {HardwareException, "a kernel raised a hardware exception"},
      {IllegalInstruction, "a kernel executed an illegal instruction"},
      {MemoryFault, "a kernel made an invalid memory access"}};
  if (!text)
    return InvalidArgument;
  *text = "unknown error";
  for (auto [known, description] : texts)
    if (known == status)
      *text = description;
  return Success;
}

GPUSIM_HSA_API Status hsa_system_get_info(int attribute, void *result) {
  return enter([&](Runtime &) {
    constexpr int timestampFrequency = 3;
    require(attribute == 0 || attribute == 1 ||
            attribute == timestampFrequency);
    if (attribute == timestampFrequency)
      answer(result, timestampHertz);
    else
      answer<uint16_t>(result, 1); // Version 1.1.
  });
}

GPUSIM_HSA_API Status hsa_iterate_agents(Status (*callback)(Agent *, void *),
                                         void *data) {
  return iterate(callback, data, [](Runtime &runtime, auto &agents) {
    for (Agent &agent : runtime.agents)
      agents.push_back(&agent);
  });
}

GPUSIM_HSA_API Status hsa_agent_get_info(Agent *agent, int attribute,
                                         void *result) {
  return enter([&](Runtime &runtime) {
    describe(runtime.agent(agent), attribute, result);
  });
}

GPUSIM_HSA_API Status hsa_agent_iterate_isas(
    Agent *agent, Status (*callback)(Agent *, void *), void *data) {
  return iterate(callback, data, [&](Runtime &runtime, auto &sets) {
    if (!runtime.agent(agent).isHost())
      sets.push_back(agent);
  });
}

GPUSIM_HSA_API Status hsa_isa_get_info_alt(Agent *set, int attribute,
                                           void *result) {
  return enter([&](Runtime &runtime) {
    std::string name = "amdgcn-amd-amdhsa--" + runtime.agent(set).processor;
    require(result && (attribute == 0 || attribute == 1));
    if (attribute == 0)
      answer<uint32_t>(result, name.size() + 1);
    else
      std::memcpy(result, name.c_str(), name.size() + 1);
  });
}

/// Every fault goes to the callback of its queue instead.
GPUSIM_HSA_API Status hsa_amd_register_system_event_handler(void *, void *) {
  return enter([](Runtime &) {});
}

} // namespace gpusim::hsa
