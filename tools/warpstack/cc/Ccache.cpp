// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/Ccache.h"

#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

#include <unistd.h>

using namespace llvm;

namespace warpstack {
namespace {

/// ccache watches each file that a line marker names, and otherwise compares
/// the preprocessed text.
Error addDependency(StringRef path, raw_ostream &text) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return createFileError(path, file.getError());
  text << "# 1 \"" << path << "\"\n"
       << xxh3_64bits((*file)->getBuffer()) << '\n';
  return Error::success();
}

} // namespace

bool isCcache(StringRef program) {
  return sys::path::filename(program) == "ccache";
}

std::vector<std::string> withCcacheOutside(StringRef ccache,
                                           ArrayRef<const char *> options,
                                           const Invocation &invocation) {
  // ccache would take a word that names a file for a source.
  constexpr char Skip[] = "--ccache-skip";
  std::vector<std::string> command = {ccache.str(), toolPath(), Skip, "cc"};
  append_range(command, options);
  command.emplace_back(Skip);
  append_range(command, invocation.with({}));
  return command;
}

bool preprocessesForCcache(const Invocation &invocation) {
  // For a user's own -E, ccache gives its process over to the compiler.
  SmallString<128> parent;
  return invocation.has("-E") &&
         !sys::fs::real_path("/proc/" + Twine(getppid()) + "/exe", parent) &&
         isCcache(parent);
}

Expected<int> preprocessForCcache(const Invocation &invocation,
                                  const AddedFlags &flags) {
  std::vector<std::string> command = invocation.with(flags.compile);
  Expected<int> status = runProcess(command);
  if (!status || *status != 0)
    return status ? passOnStatus(*status) : std::move(status);
  // Some releases of ccache name a file, and others read the standard output.
  std::string output =
      invocation.values("-o").empty() ? "-" : invocation.output().str();
  std::error_code failure;
  raw_fd_ostream text(output, failure, sys::fs::OF_Append);
  if (failure)
    return createFileError(output, failure);

  std::vector<std::string> files = {
      sys::findProgramByName(invocation.compiler()).get()};
  for (StringRef flag : flags.compile)
    if (flag.consume_front("-fplugin=") || flag.consume_front("-fpass-plugin="))
      files.push_back(flag.str());
  for (const std::string &file : files)
    if (Error error = addDependency(file, text))
      return error;

  // Clang's -E gives the host's text alone. Each target may have its own.
  if (flags.preprocessesForDevices) {
    // With several of those, Clang takes no -o.
    erase_if(command,
             [&](StringRef word) { return word == "-o" || word == output; });
    command.emplace_back("--offload-device-only");
    Expected<std::string> devices = captureOutput(command);
    if (!devices)
      return devices.takeError();
    text << *devices;
  }
  return 0;
}

} // namespace warpstack
