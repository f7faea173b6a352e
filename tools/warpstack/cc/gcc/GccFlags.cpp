// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC compiles all of a program's device code while it links, so nearly every
// flag is for that step.
#include "tools/warpstack/cc/gcc/GccFlags.h"

#include "tools/warpstack/Installation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr unsigned SupportedGcc = 12;
constexpr char Folder[] = "lib/warpstack/gcc-12/";
constexpr char OffloadDriver[] = "x86_64-linux-gnu-accel-nvptx-none-gcc-12";

bool linksLibgomp(const Invocation &invocation) {
  return invocation.has("-fopenmp") || invocation.has("-fopenacc") ||
         invocation.has("-lgomp") ||
         any_of(invocation.values(""), [](StringRef argument) {
           return sys::path::filename(argument).starts_with("libgomp.");
         });
}

struct Targets {
  bool nvptx = false;
  bool amdgcn = false;
};

/// The targets of -foffload add up, until "disable" or "default". With none
/// named, GCC uses every offload compiler that is installed.
Targets findTargets(const Invocation &invocation) {
  Targets named;
  bool useDefault = true;
  for (StringRef value : invocation.values("-foffload=")) {
    // The older forms, -foffload=OPTIONS and -foffload=TARGETS=OPTIONS.
    if (value.starts_with("-"))
      continue;
    for (StringRef target : split(value.split('=').first, ',')) {
      useDefault = target == "default";
      if (useDefault || target == "disable")
        named = {};
      named.nvptx |= target.starts_with("nvptx");
      named.amdgcn |= target.starts_with("amdgcn");
    }
  }
  if (useDefault)
    named.nvptx = bool(sys::findProgramByName(OffloadDriver));
  return named;
}

void addForDevice(AddedFlags &flags, const Twine &options) {
  flags.link.push_back(("-foffload-options=nvptx-none=" + options).str());
}

/// What GCC 12 needs to build an offload program that links, and quietly.
Error addToolchain(const Invocation &invocation, Targets targets,
                   AddedFlags &flags) {
  Expected<std::string> startup =
      findInstalled(Twine(Folder) + "startup", "the start-up files for GCC 12");
  if (!startup)
    return startup.takeError();
  // GCC looks here first for crtoffloadtable.o.
  flags.link.push_back("-B" + *startup + "/");
  if (!targets.amdgcn)
    append_range(flags.link, std::array<std::string, 2>{
                                 "-Xlinker", *startup + "/quiet-gcn.o"});
  if (!targets.nvptx)
    return Error::success();

  // The assembler would run ptxas for sm_35, which CUDA 12 and later refuse.
  addForDevice(flags, "-Wa,--no-verify");
  // Position-independent code calls itself through an alias, which PTX lacks.
  addForDevice(flags, "-fno-pic");
  // The host's libraries are not the device's, whatever the command links.
  if (sys::path::filename(invocation.compiler()).contains("fortran") ||
      invocation.has("-lgfortran"))
    addForDevice(flags, "-lgfortran");
  addForDevice(flags, "-lm");
  addForDevice(flags, "-latomic");
  return Error::success();
}

Error addPlugin(const Invocation &invocation, AddedFlags &flags) {
  Expected<std::string> plugin =
      findInstalled(Twine(Folder) + "warpstack.so", "the plugin for GCC 12");
  if (!plugin)
    return plugin.takeError();
  if (StringRef(*plugin).contains(' '))
    return createStringError("GCC cannot pass '" + *plugin +
                             "' to its offload compiler; install warpstack "
                             "under a path without spaces");
  addForDevice(flags, "-fplugin=" + *plugin);
  // It makes the checks cheaper, and any driver that the adapter needs has it.
  if (none_of(invocation.values("-foffload"),
              [](StringRef value) { return value.contains("-mptx="); }))
    addForDevice(flags, "-mptx=7.0");
  addForDevice(flags, "-L" + installedPath(Twine(Folder) + "nvptx-none"));
  addForDevice(flags, "-lwarpstack-device");

  append_range(flags.compile, std::array<std::string, 2>{
                                  "-isystem", installedPath("include")});
  flags.compile.push_back("-isystem" + installedPath("lib/warpstack/wrappers"));
  // This library acts as it loads. It also defines GOMP_target_ext, which may
  // be all that would have kept libgomp in the link.
  append_range(
      flags.link,
      std::array<std::string, 3>{
          "-L" + installedPath("lib"),
          "-Wl,--push-state,--no-as-needed,-lwarpstack-gomp,-lgomp,--pop-state",
          "-Wl,-rpath," + installedPath("lib")});
  return Error::success();
}

} // namespace

Expected<AddedFlags> gccFlags(const Invocation &invocation, unsigned version,
                              const LauncherOptions &options) {
  AddedFlags flags;
  if (!linksLibgomp(invocation))
    return flags;
  Targets targets = findTargets(invocation);
  if (!targets.nvptx && !targets.amdgcn)
    return flags;
  if (version != SupportedGcc)
    return createStringError("offloading is supported with GCC " +
                             Twine(SupportedGcc) + ", and this is GCC " +
                             Twine(version));
  if (targets.amdgcn && options.usePlugin)
    return createStringError("the target amdgcn-amdhsa is not supported");

  if (Error error = addToolchain(invocation, targets, flags))
    return error;
  if (options.usePlugin)
    if (Error error = addPlugin(invocation, flags))
      return error;
  // A partial link leaves the device code as it is.
  if (invocation.has("-r"))
    flags.link.clear();
  return flags;
}

} // namespace warpstack
