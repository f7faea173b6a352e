// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/CheckedLink.h"

#include "entry-abi/workarounds/Gcc.h"
#include "entry-abi/workarounds/Llvm.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/Workspace.h"
#include "tools/warpstack/cc/ExtraUnit.h"
#include "tools/warpstack/package/inspect/Check.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace warpstack::package;

namespace warpstack {
namespace {

/// Tells one version of a file from the next.
using Stamp = std::tuple<sys::fs::UniqueID, sys::TimePoint<>>;

std::optional<Stamp> stampOf(StringRef path) {
  sys::fs::file_status status;
  if (sys::fs::status(path, status) || !sys::fs::is_regular_file(status))
    return std::nullopt;
  return Stamp(status.getUniqueID(), status.getLastModificationTime());
}

/// A file that we cannot read is no reason to fail a link that succeeded.
std::vector<Problem> checkOutput(StringRef output) {
  file_magic magic;
  if (identify_magic(output, magic) || (magic != file_magic::elf_executable &&
                                        magic != file_magic::elf_shared_object))
    return {};
  Storage storage;
  Expected<Contents> contents = readContents(output, storage);
  if (contents)
    return findProblems(*contents);
  WithColor::warning(errs(), "warpstack")
      << "not checked: " << toString(contents.takeError()) << '\n';
  return {};
}

/// Clang takes device code from an archive only for the targets that a plain
/// object has. An empty source, compiled for the link's targets, supplies them.
bool anchorWouldHelp(const Invocation &invocation, ArrayRef<Problem> problems) {
  return !workarounds::OfLlvm("archived-regions")->isSwitchedOff() &&
         (invocation.lastValue("--offload-arch=") ||
          invocation.lastValue("-fopenmp-targets=")) &&
         any_of(problems, [](const Problem &problem) {
           return problem.fault == Fault::NoImage;
         });
}

} // namespace

void keepHostTables(const Invocation &invocation, CompilerFamily family,
                    AddedFlags &flags) {
  bool collects = any_of(invocation.linkerWords(), [](StringRef word) {
    return word.ends_with("-gc-sections");
  });
  if (!collects || invocation.has("-r") ||
      !(invocation.lastValue("-fopenmp") || invocation.has("-fopenacc")))
    return;
  StringRef linker =
      invocation.lastValue("--ld-path=")
          .value_or(invocation.lastValue("-fuse-ld=").value_or("bfd"));
  if (family == CompilerFamily::Clang) {
    // Only __start_ symbols refer to Clang's entries, which lld would ignore.
    if (linker.contains("lld") &&
        !workarounds::OfLlvm("collected-entries")->isSwitchedOff())
      flags.link.emplace_back("-Wl,-z,nostart-stop-gc");
  } else if (workarounds::OfGcc("collected-tables")->isSwitchedOff()) {
    return;
  } else if (linker == "bfd") {
    flags.link.insert(
        flags.link.end(),
        {"-Xlinker",
         "--script=" + installedPath("lib/warpstack/keep-gcc-tables.ld")});
  } else {
    // gold cannot add to its layout with a script.
    flags.link.emplace_back("-Wl,--no-gc-sections");
  }
}

Expected<int> linkAndCheck(const Invocation &invocation,
                           const AddedFlags &flags) {
  std::vector<std::string> command = invocation.with(flags.all());
  StringRef output = invocation.output();
  std::optional<Stamp> before = stampOf(output);
  Expected<int> status = runProcess(command);
  if (!status)
    return status;
  // As with -###, the command may have written nothing.
  std::optional<Stamp> after = stampOf(output);
  if (*status != 0 || !after || after == before)
    return passOnStatus(*status);

  std::vector<Problem> problems = checkOutput(output);
  if (anchorWouldHelp(invocation, problems)) {
    (void)sys::fs::remove(output);
    Workspace workspace;
    Expected<std::string> anchor =
        compileForLink(invocation, flags, "/dev/null", "-O1", workspace);
    if (!anchor)
      return anchor.takeError();
    command.insert(command.begin() + 1, *anchor);
    if (Error error = runProcess(command).moveInto(*status))
      return error;
    problems = checkOutput(output);
  }
  if (invocation.has("-foffload=disable"))
    erase_if(problems, [](const Problem &problem) {
      return problem.fault == Fault::NoGccImage;
    });
  if (problems.empty())
    return passOnStatus(*status);

  // A build system would take the file for up to date.
  (void)sys::fs::remove(output);
  for (const Problem &problem : problems)
    WithColor::error(errs(), "warpstack")
        << output << ": " << problem.message << '\n';
  WithColor::note(errs(), "warpstack")
      << "removed " << output << "; `warpstack cc --no-check` keeps it\n";
  return 1;
}

} // namespace warpstack
