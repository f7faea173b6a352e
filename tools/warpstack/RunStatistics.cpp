// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/RunStatistics.h"

#include "runtime-stubs/host/Settings.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/Workspace.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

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

Counters sumFolder(const std::string &folder) {
  Counters counters = zeroCounters();
  std::error_code problem;
  for (sys::fs::directory_iterator file(folder, problem), end;
       file != end && !problem; file.increment(problem))
    // A process may be killed as it writes.
    if (llvm::Error error = addFile(file->path(), counters))
      WithColor::warning(errs(), "warpstack")
          << "some counters are left out: " << toString(std::move(error))
          << '\n';
  return counters;
}

} // namespace

Expected<int> runWithStatistics(ArrayRef<std::string> command, StringRef path) {
  Workspace workspace;
  Expected<std::string> folder = workspace.path();
  if (!folder)
    return folder.takeError();
  // Opened first, so that a bad path does not waste a long run.
  std::error_code problem;
  raw_fd_ostream out(path, problem);
  if (problem)
    return createFileError(path, problem);
  setenv("GPUSIM_STATS", (*folder + "simulator-%p").c_str(), 1);
  setenv(StatisticsVariable, (*folder + "runtime-%p").c_str(), 1);

  Expected<int> status = runProcess(command);
  Counters counters = sumFolder(*folder);
  json::OStream writer(out, /*IndentSize=*/2);
  writer.object([&] {
    for (const auto &[name, count] : counters)
      writer.attribute(name, count);
  });
  (out << '\n').flush();
  if ((problem = out.error())) {
    out.clear_error();
    return joinErrors(status.takeError(), createFileError(path, problem));
  }
  return status;
}

} // namespace warpstack
