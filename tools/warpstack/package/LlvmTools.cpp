// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/LlvmTools.h"

#include "tools/warpstack/package/Input.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warpstack::package {
namespace {

struct Release {
  unsigned major;
  const char *programs;
};
constexpr Release Releases[] = {WARPSTACK_LLVM_RELEASES};

constexpr char LogName[] = "log";

/// Whether the command succeeded. llvm::sys cannot choose a child's folder.
Expected<bool> runIn(const std::string &folder, ArrayRef<std::string> command) {
  SmallString<128> program(command[0]);
  if (sys::path::has_parent_path(program))
    (void)sys::fs::make_absolute(program);
  std::vector<char *> argv = {const_cast<char *>(program.c_str())};
  for (const std::string &word : command.drop_front())
    argv.push_back(const_cast<char *>(word.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, LogName,
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  int code =
      posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0)
    return createStringError("cannot run '" + command[0] +
                             "': " + std::strerror(code));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

} // namespace

Expected<std::string> findLlvmTool(StringRef name, unsigned release) {
  for (const Release &known : Releases)
    if (known.major >= release)
      if (auto path = sys::findProgramByName(name, {known.programs}))
        return *path;
  std::string versioned = (name + "-" + Twine(release)).str();
  if (auto path = sys::findProgramByName(versioned))
    return *path;
  return createStringError("this needs " + versioned +
                           ", which is not installed");
}

Workspace::~Workspace() {
  if (!folder.empty())
    (void)sys::fs::remove_directories(folder);
}

Expected<std::string> Workspace::path(const Twine &name) {
  if (folder.empty()) {
    SmallString<128> made;
    if (std::error_code problem =
            sys::fs::createUniqueDirectory("warpstack", made))
      return createStringError("cannot make a temporary folder: " +
                               problem.message());
    folder = made.str();
  }
  return (folder + "/" + name).str();
}

Error Workspace::write(const Twine &name, StringRef bytes) {
  Expected<std::string> file = path(name);
  if (!file)
    return file.takeError();
  return writeToOutput(*file, [&](raw_ostream &out) {
    out << bytes;
    return Error::success();
  });
}

Expected<std::string> Workspace::run(ArrayRef<std::string> command,
                                     StringRef output) {
  if (Error error = path(output).takeError())
    return error;
  Expected<bool> succeeded = runIn(folder, command);
  if (!succeeded)
    return succeeded.takeError();
  Storage storage;
  Expected<StringRef> bytes =
      storage.readOrEmpty(folder + "/" + (*succeeded ? output : LogName));
  if (!bytes)
    return bytes.takeError();
  if (*succeeded)
    return bytes->str();
  StringRef log = bytes->split("PLEASE submit a bug report").first.trim();
  return createStringError(sys::path::filename(command[0]) + " failed: " + log);
}

} // namespace warpstack::package
