// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/Workspace.h"

#include "tools/warpstack/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace warpstack {

Workspace::~Workspace() {
  if (!folder.empty())
    (void)sys::fs::remove_directories(folder);
}

Expected<std::string> Workspace::path(const Twine &name) {
  if (folder.empty()) {
    SmallString<128> made;
    if (std::error_code problem =
            sys::fs::createUniqueDirectory("warpstack", made))
      return createStringError("cannot make the temporary folder " + made +
                               ": " + problem.message());
    (void)sys::fs::make_absolute(made);
    folder = made.str();
  }
  return (folder + "/" + name).str();
}

Error Workspace::write(const Twine &name, StringRef bytes) {
  Expected<std::string> file = path(name);
  if (!file)
    return file.takeError();
  std::error_code problem;
  raw_fd_ostream out(*file, problem);
  if (!problem) {
    out << bytes;
    out.close();
    problem = out.error();
    out.clear_error();
  }
  return problem ? createFileError(*file, problem) : Error::success();
}

Expected<std::string> Workspace::read(const Twine &name) {
  Expected<std::string> file = path(name);
  if (!file)
    return file;
  auto bytes = MemoryBuffer::getFile(*file);
  if (!bytes)
    return createFileError(*file, bytes.getError());
  return (*bytes)->getBuffer().str();
}

Expected<std::string> Workspace::run(ArrayRef<std::string> command,
                                     StringRef output) {
  Expected<std::string> log = path(Log);
  Expected<bool> succeeded =
      log ? runLogged(command, folder, *log) : log.takeError();
  if (!succeeded)
    return succeeded.takeError();
  Expected<std::string> bytes = read(*succeeded ? output : StringRef(Log));
  if (*succeeded || !bytes)
    return bytes;
  StringRef printed =
      StringRef(*bytes).split("PLEASE submit a bug report").first.trim();
  // What a copy of this program says needs no introduction.
  if (printed.consume_front("warpstack: error: "))
    return createStringError(printed);
  return createStringError(sys::path::filename(command[0]) + " failed" +
                           (printed.empty() ? ", with no message" : ": ") +
                           printed);
}

} // namespace warpstack
