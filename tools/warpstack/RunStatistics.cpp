// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/RunStatistics.h"

#include "runtime-stubs/host/Settings.h"
#include "tools/warpstack/Process.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <map>

using namespace llvm;

namespace warpstack {
namespace {

using Counters = std::map<std::string, uint64_t>;

/// These are reported even if the program never reached a device.
Counters zeroCounters() {
  Counters counters;
  for (const char *name :
       {"stack_allocations", "stack_bytes_peak", "rpc_round_trips"})
    counters[name] = 0;
  if (std::getenv("GPUSIM_DEVICES"))
    for (const char *name : {"launches", "warp_instructions", "device_mallocs",
                             "device_allocations", "device_bytes_peak"})
      counters[name] = 0;
  return counters;
}

Error addFile(const std::string &path, Counters &counters) {
  auto text = MemoryBuffer::getFile(path);
  if (!text)
    return createFileError(path, text.getError());
  Expected<json::Value> parsed = json::parse((*text)->getBuffer());
  if (!parsed)
    return createFileError(path, parsed.takeError());
  if (const json::Object *object = parsed->getAsObject())
    for (const auto &[name, value] : *object) {
      uint64_t &total = counters[name.str()];
      uint64_t count = value.getAsUINT64().value_or(0);
      total = StringRef(name).ends_with("_peak") ? std::max(total, count)
                                                 : total + count;
    }
  return Error::success();
}

} // namespace

Expected<int> runWithStatistics(ArrayRef<std::string> command, StringRef path) {
  // Opened first, so that a bad path does not waste a long run.
  std::error_code problem;
  raw_fd_ostream out(path, problem);
  if (problem)
    return createFileError(path, problem);
  SmallString<128> folder;
  if ((problem = sys::fs::createUniqueDirectory("warpstack-stats", folder)))
    return createFileError("a temporary folder", problem);
  auto cleanUp =
      make_scope_exit([&] { (void)sys::fs::remove_directories(folder); });
  setenv("GPUSIM_STATS", (folder + "/simulator-%p").str().c_str(), 1);
  setenv(StatisticsVariable, (folder + "/runtime-%p").str().c_str(), 1);

  Expected<int> status = runProcess(command);
  if (!status)
    return status;

  Counters counters = zeroCounters();
  for (sys::fs::directory_iterator file(folder, problem), end;
       file != end && !problem; file.increment(problem))
    if (llvm::Error error = addFile(file->path(), counters))
      return error;
  json::OStream writer(out, /*IndentSize=*/2);
  writer.object([&] {
    for (const auto &[name, count] : counters)
      writer.attribute(name, count);
  });
  (out << '\n').flush();
  if ((problem = out.error())) {
    out.clear_error();
    return createFileError(path, problem);
  }
  return status;
}

} // namespace warpstack
