// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack run`: sets documented environment variables and starts a program.
#include "runtime-stubs/host/Settings.h"
#include "tools/warpstack/Command.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/RunStatistics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <cstdlib>

using namespace llvm;

namespace warpstack {
namespace {

Expected<int> run(ArrayRef<const char *>);
Command command("run", "Run a program, on a GPU or on the simulator", run);

cl::opt<std::string>
    simulate("sim", cl::sub(command), cl::ValueOptional,
             cl::value_desc("arch,..."),
             cl::desc("Use simulated devices (default: one sm_80)"));
cl::opt<std::string>
    stackSize("stack-size", cl::sub(command), cl::value_desc("size"),
              cl::desc("Soft stack for each thread, such as 64K"));
cl::opt<std::string>
    memoryLimit("memory-limit", cl::sub(command), cl::value_desc("size"),
                cl::desc("Device memory for all stacks, such as 2G"));
cl::opt<bool> profile("profile", cl::sub(command),
                      cl::desc("Print each kernel's deepest stack use"));
cl::opt<std::string> statisticsPath("stats", cl::sub(command),
                                    cl::value_desc("file"),
                                    cl::desc("Write counters as JSON"));
cl::opt<std::string> program(cl::Positional, cl::sub(command), cl::Required,
                             cl::desc("-- PROGRAM"));
cl::list<std::string> programArguments(cl::ConsumeAfter, cl::sub(command),
                                       cl::desc("ARGS..."));

void setVariable(const char *name, const std::string &value) {
  setenv(name, value.c_str(), /*overwrite=*/1);
}

Error setSize(const cl::opt<std::string> &option, const char *variable,
              Result<uint64_t> (*parse)(std::string_view)) {
  if (!option.getNumOccurrences())
    return Error::success();
  if (Result<uint64_t> bytes = parse(option); !bytes)
    return createStringError("--" + option.ArgStr + ": " +
                             bytes.error().message);
  setVariable(variable, option);
  return Error::success();
}

Error useSimulator() {
  std::string devices = simulate.empty() ? "sm_80" : simulate.getValue();
  for (StringRef device : split(devices, ','))
    if (!Regex("^sm_[0-9]{2,3}$").match(device))
      return createStringError("--sim: cannot simulate '" + device +
                               "'; name NVIDIA devices, such as sm_80,sm_90");
  Expected<std::string> driver =
      findInstalled("lib/warpstack/sim/libcuda.so.1", "the simulator");
  if (!driver)
    return driver.takeError();

  std::string libraryPath = sys::path::parent_path(*driver).str();
  if (const char *rest = std::getenv("LD_LIBRARY_PATH"); rest && *rest)
    libraryPath += std::string(":") + rest;
  setVariable("LD_LIBRARY_PATH", libraryPath);
  setVariable("GPUSIM_DEVICES", devices);
  setVariable("OMP_TARGET_OFFLOAD", "mandatory");
  return Error::success();
}

Expected<int> run(ArrayRef<const char *>) {
  if (Error error = setSize(stackSize, StackSizeVariable, parseStackSize))
    return error;
  if (Error error = setSize(memoryLimit, MemoryLimitVariable, parseSize))
    return error;
  if (profile)
    setVariable(ProfileVariable, "1");
  if (Result<Settings> settings = readSettings(); !settings)
    return createStringError(settings.error().message);
  if (simulate.getNumOccurrences())
    if (Error error = useSimulator())
      return error;

  std::vector<std::string> words = {program};
  append_range(words, programArguments);
  if (!statisticsPath.getNumOccurrences())
    return replaceProcess(words);
  Expected<int> status = runWithStatistics(words, statisticsPath);
  return status ? passOnStatus(*status) : std::move(status);
}

} // namespace
} // namespace warpstack
