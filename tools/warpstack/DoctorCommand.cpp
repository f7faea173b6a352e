// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack doctor`: what is installed, and which of it works.
#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "tools/warpstack/Command.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/cc/CudaToolkit.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr unsigned ProbeSeconds = 300;

struct Pair {
  StringRef name, compiler, flags, probe;
  /// The offload runtime, as the compiler's -print-file-name finds it.
  StringRef runtime;
  StringRef packages;
};

constexpr Pair Pairs[] = {
    {"GCC OpenMP", "gcc-12", "-fopenmp -foffload=nvptx-none", "probe.c",
     "libgomp-plugin-nvptx.so.1", "gcc-12 gcc-12-offload-nvptx"},
    {"Clang OpenMP", "clang-19", "-fopenmp --offload-arch=", "probe.c",
     "../../libomptarget.so", "clang-19 clang-tools-19 libomp-19-dev"},
    {"Clang CUDA", "clang++-22", "--offload-arch=", "probe.cu", "",
     "clang-22 clang-tools-22"},
};

void printRow(StringRef name, const Twine &text) {
  outs() << "  " << left_justify(name, 14) << text << '\n';
  outs().flush();
}

std::string askCompiler(const Pair &pair, const Twine &question) {
  Expected<std::string> answer =
      captureOutput({pair.compiler.str(), question.str()});
  if (!answer)
    return toString(answer.takeError());
  return StringRef(*answer).split('\n').first.str();
}

bool isInstalled(const Pair &pair) {
  return bool(sys::findProgramByName(pair.compiler));
}

void listTools() {
  outs() << "Compilers\n";
  for (const Pair &pair : Pairs)
    printRow(pair.compiler,
             isInstalled(pair) ? askCompiler(pair, "--version") : "not found");

  outs() << "Offload runtimes\n";
  for (const Pair &pair : Pairs) {
    if (pair.runtime.empty() || !isInstalled(pair))
      continue;
    SmallString<128> path;
    bool isMissing = bool(sys::fs::real_path(
        askCompiler(pair, "-print-file-name=" + pair.runtime), path));
    printRow(pair.name, isMissing ? "not found" : path.str());
  }

  outs() << "CUDA tools\n";
  std::vector<CudaToolkit> toolkits = findCudaToolkits();
  for (const CudaToolkit &toolkit : toolkits)
    printRow("CUDA " + std::to_string(toolkit.majorVersion), toolkit.root);
  if (toolkits.empty())
    printRow("none", "only GCC, and Clang to PTX, work without them");
}

/// Returns the first device's architecture, if there is one.
std::optional<std::string> listDevices() {
  outs() << "Devices\n";
  Result<int> count = cuda::countDevices();
  if (!count)
    printRow("none", count.error().message);
  std::optional<std::string> first;
  for (int ordinal = 0; count && ordinal < *count; ++ordinal) {
    std::string name = "device " + std::to_string(ordinal);
    auto device = cuda::openDevice(ordinal);
    if (!device) {
      printRow(name, device.error().message);
      continue;
    }
    const DeviceProperties &facts = (*device)->properties();
    printRow(name, facts.architecture + ", " + Twine(facts.multiprocessors) +
                       " multiprocessors");
    first = first.value_or(facts.architecture);
  }
  return first;
}

/// Runs a warpstack command. On failure, returns the first lines it printed.
std::optional<std::string> attempt(std::vector<StringRef> words,
                                   const std::string &log) {
  std::string tool = installedPath("bin/warpstack");
  words.insert(words.begin(), tool);
  (void)sys::fs::remove(log);
  std::string problem;
  if (sys::ExecuteAndWait(tool, words, std::nullopt, {"", log, log},
                          ProbeSeconds, 0, &problem) == 0)
    return std::nullopt;
  auto output = MemoryBuffer::getFile(log);
  SmallVector<StringRef> lines;
  SplitString(output ? (*output)->getBuffer() : "", lines, "\n");
  lines.truncate(std::min<size_t>(lines.size(), 4));
  return lines.empty() ? problem : join(lines, "\n      ");
}

bool probe(const Pair &pair, const std::optional<std::string> &device,
           StringRef folder) {
  auto fail = [&](const Twine &what, const Twine &remedy) {
    printRow(pair.name, what + "\n      " + remedy);
    return false;
  };
  std::string install = ("On Debian: apt install " + pair.packages).str();
  if (!isInstalled(pair))
    return fail("no " + pair.compiler, install);

  std::string architecture = device.value_or("sm_80");
  std::string flags = pair.flags.str();
  if (pair.flags.ends_with("="))
    flags += architecture;
  std::string source = installedPath("share/warpstack/probes/" + pair.probe);
  std::string program = (folder + "/probe").str();
  std::string log = (folder + "/log").str();
  std::vector<StringRef> build = {"cc",   pair.compiler, "-O2",
                                  source, "-o",          program};
  append_range(build, split(flags, ' '));
  if (std::optional<std::string> why = attempt(build, log))
    return fail("does not compile", *why + "\n      " + install);

  std::string simulator = "--sim=" + architecture;
  if (auto why = attempt({"run", simulator, "--", program}, log))
    return fail("compiles, but fails on the simulator", *why);
  if (auto why = device ? attempt({"run", "--", program}, log) : std::nullopt)
    return fail("works on the simulator, but fails on device 0", *why);
  printRow(pair.name, device ? "works, on the simulator and on device 0"
                             : "works on the simulator");
  return true;
}

Expected<int> doctor(ArrayRef<const char *>) {
  SmallString<128> folder;
  if (std::error_code problem =
          sys::fs::createUniqueDirectory("warpstack-doctor", folder))
    return createFileError("a temporary folder", problem);
  auto cleanUp =
      make_scope_exit([&] { (void)sys::fs::remove_directories(folder); });

  listTools();
  std::optional<std::string> device = listDevices();
  outs() << "Probes\n";
  bool anyWorks = false;
  for (const Pair &pair : Pairs)
    anyWorks |= probe(pair, device, folder);
  return anyWorks ? 0 : 1;
}

Command command("doctor", "Say which compilers and devices work, and why not",
                doctor);

} // namespace
} // namespace warpstack
