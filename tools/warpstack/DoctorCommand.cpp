// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `warpstack doctor`: what is installed, and which of it works.
#include "runtime-stubs/host/BackEnds.h"
#include "tools/warpstack/Command.h"
#include "tools/warpstack/CudaToolkit.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/Toolchains.h"
#include "tools/warpstack/Workspace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr unsigned ProbeSeconds = 300;

struct Pair {
  std::string name, compiler;
  /// An architecture is appended if they end in "=".
  StringRef flags;
  StringRef simulated, probe;
  /// The offload runtime's file, or a name for the compiler's -print-file-name.
  std::string runtime;
  /// Debian's.
  std::string packages;
};

/// With the release's number, unless only the plain name is of that release.
std::string commandOf(const Toolchain &toolchain, StringRef program) {
  std::string numbered = (program + "-" + Twine(toolchain.release)).str();
  if (sys::findProgramByName(numbered) || !sys::findProgramByName(program))
    return numbered;
  std::string version =
      expectedToOptional(captureOutput({program.str(), "-dumpversion"}))
          .value_or("");
  unsigned release = 0;
  StringRef(version).consumeInteger(10, release);
  return release == toolchain.release ? program.str() : numbered;
}

void addGccPairs(const Toolchain &toolchain, std::vector<Pair> &pairs) {
  std::string gcc = commandOf(toolchain, "gcc");
  std::string packages =
      toolchain.command() + " " + toolchain.command() + "-offload-";
  if (toolchain.targets & workarounds::Nvptx)
    pairs.push_back({toolchain.name() + " for NVIDIA", gcc,
                     "-fopenmp -foffload=nvptx-none", "sm_80", "probe.c",
                     "libgomp-plugin-nvptx.so.1", packages + "nvptx"});
  if (toolchain.targets & workarounds::Amdgcn)
    pairs.push_back(
        {toolchain.name() + " for AMD", gcc,
         "-fopenmp -foffload=amdgcn-amdhsa -foffload-options=-march=", "gfx906",
         "probe.c", "libgomp-plugin-gcn.so.1", packages + "amdgcn"});
}

void addClangPairs(const Toolchain &toolchain, std::vector<Pair> &pairs) {
  std::string clang = commandOf(toolchain, "clang");
  std::string release = std::to_string(toolchain.release);
  std::string packages = "clang-" + release + " clang-tools-" + release;
  std::string withOpenMp = packages;
  std::string runtime =
      installedPath(toolchain.folder() + "openmp/lib/libomptarget.so");
  if (!sys::fs::exists(runtime)) {
    runtime = "../../libomptarget.so";
    withOpenMp += " libomp-" + release + "-dev";
  }
  pairs.push_back({toolchain.name() + " for NVIDIA", clang,
                   "-fopenmp --offload-arch=", "sm_80", "probe.c", runtime,
                   withOpenMp});
  pairs.push_back({toolchain.name() + " for AMD", clang,
                   "-fopenmp --offload-arch=", "gfx90a", "probe.c", runtime,
                   withOpenMp + " lld-" + release + " 'rocm-device-libs*'"});
  pairs.push_back({toolchain.name() + " CUDA", commandOf(toolchain, "clang++"),
                   "--offload-arch=", "sm_80", "probe.cu", "", packages});
}

/// Of the compilers that this installation has a plugin for.
std::vector<Pair> listPairs() {
  std::vector<Pair> pairs;
  for (const Toolchain &toolchain : supportedToolchains())
    if (sys::fs::exists(installedPath(toolchain.folder())))
      (toolchain.family == CompilerFamily::Gcc ? addGccPairs : addClangPairs)(
          toolchain, pairs);
  return pairs;
}

void printRow(StringRef name, const Twine &text) {
  outs() << "  " << left_justify(name, 21) << text << '\n';
  outs().flush();
}

std::string askCompiler(const Pair &pair, const Twine &question) {
  Expected<std::string> answer = captureOutput({pair.compiler, question.str()});
  if (!answer)
    return toString(answer.takeError());
  return StringRef(*answer).split('\n').first.str();
}

bool isInstalled(const Pair &pair) {
  return bool(sys::findProgramByName(pair.compiler));
}

void listTools(ArrayRef<Pair> pairs) {
  outs() << "Compilers\n";
  StringSet<> listed;
  for (const Pair &pair : pairs)
    if (listed.insert(pair.compiler).second)
      printRow(pair.compiler, isInstalled(pair) ? askCompiler(pair, "--version")
                                                : "not found");
  for (const Toolchain &toolchain : supportedToolchains())
    if (!listed.contains(toolchain.command()) &&
        sys::findProgramByName(toolchain.command()))
      printRow(toolchain.command(), "warpstack was built without its plugin");

  outs() << "Offload runtimes\n";
  for (const Pair &pair : pairs) {
    if (pair.runtime.empty() || !isInstalled(pair))
      continue;
    SmallString<128> path;
    bool isMissing = bool(sys::fs::real_path(
        pair.runtime.starts_with("/")
            ? pair.runtime
            : askCompiler(pair, "-print-file-name=" + pair.runtime),
        path));
    printRow(pair.name, isMissing ? "not found" : path.str());
  }

  outs() << "CUDA tools\n";
  std::vector<CudaToolkit> toolkits;
  if (llvm::Error error = findCudaToolkits().moveInto(toolkits))
    return printRow("none", toString(std::move(error)));
  for (const CudaToolkit &toolkit : toolkits)
    printRow("CUDA " + std::to_string(toolkit.majorVersion), toolkit.root);
  if (toolkits.empty())
    printRow("none", "Clang needs them for NVIDIA, except to PTX");
}

/// Returns their processors, such as gfx90a, by number.
std::vector<std::string> listDevices() {
  outs() << "Devices\n";
  Result<int> count = countDevices();
  if (!count)
    printRow("none", count.error().message);
  std::vector<std::string> processors;
  for (int ordinal = 0; count && ordinal < *count; ++ordinal) {
    std::string name = "device " + std::to_string(ordinal);
    processors.emplace_back();
    auto device = openDevice(ordinal);
    if (!device) {
      printRow(name, device.error().message);
      continue;
    }
    const DeviceProperties &facts = (*device)->properties();
    printRow(name, facts.architecture + ", " + Twine(facts.multiprocessors) +
                       " multiprocessors");
    processors.back() = StringRef(facts.architecture).split(':').first;
  }
  return processors;
}

/// Runs a warpstack command. On failure, returns the first lines it printed.
std::optional<std::string> attempt(std::vector<StringRef> words,
                                   const std::string &log) {
  const std::string &tool = toolPath();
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

bool probe(const Pair &pair, ArrayRef<std::string> processors,
           StringRef folder) {
  auto fail = [&](const Twine &what, const Twine &remedy) {
    printRow(pair.name, what + "\n      " + remedy);
    return false;
  };
  std::string install = "On Debian: apt install " + pair.packages;
  if (!isInstalled(pair))
    return fail("no " + pair.compiler, install);

  std::string source = installedPath("share/warpstack/probes/" + pair.probe);
  std::string program = (folder + "probe").str();
  std::string log = (folder + "log").str();
  auto build = [&](StringRef processor) {
    std::string flags =
        (pair.flags + (pair.flags.ends_with("=") ? processor : "")).str();
    std::vector<StringRef> words = {"cc",   pair.compiler, "-O2",
                                    source, "-o",          program};
    append_range(words, split(flags, ' '));
    return attempt(words, log);
  };
  if (std::optional<std::string> why = build(pair.simulated))
    return fail("does not compile", *why + "\n      " + install);
  std::string simulator = ("--sim=" + pair.simulated).str();
  if (auto why = attempt({"run", simulator, "--", program}, log))
    return fail("compiles, but fails on the simulator", *why);

  const std::string *processor = find_if(processors, [&](StringRef name) {
    return name.starts_with(pair.simulated.take_front(3));
  });
  if (processor == processors.end()) {
    printRow(pair.name, "works on the simulator");
    return true;
  }
  std::string device =
      "device " + std::to_string(processor - processors.begin());
  if (auto why =
          *processor == pair.simulated ? std::nullopt : build(*processor))
    return fail("works on the simulator, but does not compile for " + device,
                *why);
  if (auto why = attempt({"run", "--", program}, log))
    return fail("works on the simulator, but fails on " + device, *why);
  printRow(pair.name, "works, on the simulator and on " + device);
  return true;
}

Expected<int> doctor(ArrayRef<const char *>) {
  Workspace workspace;
  Expected<std::string> folder = workspace.path();
  if (!folder)
    return folder.takeError();
  std::vector<Pair> pairs = listPairs();
  listTools(pairs);
  std::vector<std::string> processors = listDevices();
  outs() << "Probes\n";
  bool anyWorks = false;
  for (const Pair &pair : pairs)
    anyWorks |= probe(pair, processors, *folder);
  return anyWorks ? 0 : 1;
}

Command command("doctor", "Say which compilers and devices work, and why not",
                doctor);

} // namespace
} // namespace warpstack
