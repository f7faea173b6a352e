// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/SystemCalls.h"

#include "core/Printf.h"
#include "core/Text.h"
#include "ptx/Access.h"
#include "ptx/Grid.h"

namespace gpusim::ptx {
namespace {

MemoryReader readerFor(Warp &warp, unsigned lane) {
  return [&warp, lane](uint64_t address, unsigned size) {
    return loadScalar(warp, lane, address, size);
  };
}

uint64_t print(Warp &warp, unsigned lane, const uint64_t *arguments) {
  if (arguments[0] == 0)
    return -1;
  Formatted formatted =
      formatPrintf(readerFor(warp, lane), arguments[0], arguments[1]);
  warp.grid.output += formatted.text;
  // Unlike the C library's, this printf counts arguments, not characters.
  return formatted.arguments;
}

uint64_t allocate(Warp &warp, unsigned, const uint64_t *arguments) {
  ++warp.grid.environment.counters.deviceMallocs;
  return warp.grid.environment.heap.allocate(arguments[0]);
}

uint64_t release(Warp &warp, unsigned lane, const uint64_t *arguments) {
  if (arguments[0] == 0)
    return 0;
  warp.grid.completeStores();
  if (!warp.grid.environment.heap.release(arguments[0]))
    throw Fault(FaultKind::IllegalAddress, lane,
                concat("free of ", hex(arguments[0]),
                       ", which is not a live block of the device heap"));
  return 0;
}

uint64_t failAssertion(Warp &warp, unsigned lane, const uint64_t *arguments) {
  auto text = [&](unsigned index) {
    return readString(readerFor(warp, lane), arguments[index]);
  };
  throw Fault(FaultKind::Assertion, lane,
              concat(text(1), ":", static_cast<uint32_t>(arguments[2]), ": ",
                     text(3), ": Assertion `", text(0), "` failed."));
}

constexpr SystemCall systemCalls[] = {{"vprintf", 2, print},
                                      {"malloc", 1, allocate},
                                      {"free", 1, release},
                                      {"__assertfail", 5, failAssertion}};

} // namespace

const SystemCall *findSystemCall(std::string_view name) {
  const auto *found = std::ranges::find(systemCalls, name, &SystemCall::name);
  return found == std::end(systemCalls) ? nullptr : found;
}

} // namespace gpusim::ptx
