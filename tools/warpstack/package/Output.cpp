// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/Output.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <csignal>

using namespace llvm;

namespace warpstack::package {
namespace {

constexpr int StopSignals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
std::atomic<int> stopSignal = 0;

void noteInterrupt(int number) {
  stopSignal = number;
  // Whoever asks twice is obeyed at once. A closed pipe is not asking.
  if (number != SIGPIPE)
    std::signal(number, SIG_DFL);
}

void handleStopSignals(sighandler_t handler) {
  for (int number : StopSignals)
    if (std::signal(number, handler) == SIG_IGN)
      std::signal(number, SIG_IGN);
}

std::string absolute(StringRef path) {
  SmallString<128> full(path);
  (void)sys::fs::make_absolute(full);
  sys::path::remove_dots(full);
  return std::string(full);
}

Error cannotWrite(StringRef path, std::error_code problem) {
  if (!problem)
    return Error::success();
  return createStringError("cannot write " + path + ": " + problem.message());
}

std::error_code finish(raw_fd_ostream &out, OutputSet::Writer writer) {
  writer(out);
  out.flush();
  std::error_code problem = out.error();
  out.clear_error();
  return problem;
}

} // namespace

bool isStream(StringRef path) {
  // These may lead to a regular file, but nothing can be renamed to them.
  for (StringRef descriptor : {"/dev/std", "/dev/fd/", "/proc/self/fd/"})
    if (path.starts_with(descriptor))
      return true;
  bool special = false;
  return path == "-" || (!sys::fs::is_other(path, special) && special);
}

Error checkInterrupt() {
  return stopSignal ? createStringError("interrupted") : Error::success();
}

OutputSet::OutputSet(const Storage &inputs) : inputs(inputs) {
  handleStopSignals(noteInterrupt);
  // A limit on the size of files then fails the write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

OutputSet::~OutputSet() {
  for (const auto &[temporary, path] : staged)
    (void)sys::fs::remove(temporary);
  for (const std::string &folder : reverse(newFolders))
    (void)sys::fs::remove(folder);
  handleStopSignals(SIG_DFL);
  // A shell stops its script only if the signal has ended the program.
  if (stopSignal)
    std::raise(stopSignal);
}

Error OutputSet::makeFolder(StringRef folder) {
  if (folder.empty() || sys::fs::exists(folder))
    return Error::success();
  if (Error error = makeFolder(sys::path::parent_path(folder)))
    return error;
  newFolders.push_back(folder.str());
  return cannotWrite(
      folder, sys::fs::create_directory(folder, true, sys::fs::perms::all_all));
}

Error OutputSet::stage(StringRef path, Writer writer) {
  if (Error error = checkInterrupt())
    return error;
  if (!paths.insert(absolute(path)).second)
    return createStringError("two outputs have the name " + path);
  if (isStream(path)) {
    std::error_code problem;
    raw_fd_ostream out(path, problem);
    return cannotWrite(path, problem ? problem : finish(out, writer));
  }
  if (path.ends_with("/") || sys::fs::is_directory(path))
    return cannotWrite(path, make_error_code(std::errc::is_a_directory));
  if (Error error = makeFolder(sys::path::parent_path(path)))
    return error;

  // createUniqueFile would also replace a "%" in the user's path.
  SmallString<32> suffix;
  sys::fs::createUniquePath(".tmp%%%%%%%%", suffix, /*MakeAbsolute=*/false);
  std::string temporary = (path + suffix).str();
  std::error_code problem;
  raw_fd_ostream out(temporary, problem, sys::fs::CD_CreateNew);
  if (problem)
    return cannotWrite(path, problem);
  staged.emplace_back(temporary, path);
  constexpr size_t BufferBytes = 64 << 10;
  out.SetBufferSize(BufferBytes);
  return cannotWrite(path, finish(out, writer));
}

Error OutputSet::add(StringRef path, Writer writer) {
  if (inputs.hasRead(path))
    return createStringError("the output " + path + " is also an input");
  return stage(path, writer);
}

Error OutputSet::add(StringRef path, StringRef bytes) {
  return add(path, [&](raw_ostream &out) { out << bytes; });
}

Error OutputSet::replace(StringRef path, StringRef bytes) {
  return stage(path, [&](raw_ostream &out) { out << bytes; });
}

Error OutputSet::commit() {
  if (Error error = checkInterrupt())
    return error;
  for (const auto &[temporary, path] : staged)
    if (Error error = cannotWrite(path, sys::fs::rename(temporary, path)))
      return error;
  staged.clear();
  newFolders.clear();
  return Error::success();
}

} // namespace warpstack::package
