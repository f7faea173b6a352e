// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warpstack {
namespace {

volatile sig_atomic_t runningChild = 0;

std::vector<char *> toArgv(ArrayRef<std::string> command) {
  std::vector<char *> argv;
  for (const std::string &word : command)
    argv.push_back(const_cast<char *>(word.c_str()));
  argv.push_back(nullptr);
  return argv;
}

Error cannotRun(ArrayRef<std::string> command, int code) {
  return createStringError("cannot run '" + command[0] +
                           "': " + std::strerror(code));
}

Expected<pid_t> spawn(ArrayRef<std::string> command,
                      const posix_spawn_file_actions_t *actions) {
  // If our parent left this ignored, the child's status would be discarded.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t child = 0;
  if (int code = posix_spawnp(&child, command[0].c_str(), actions, nullptr,
                              toArgv(command).data(), environ))
    return cannotRun(command, code);
  return child;
}

int waitFor(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void forwardSignal(int number, siginfo_t *origin, void *) {
  // A terminal sends these to the child too.
  if (origin->si_code != SI_KERNEL || (number != SIGINT && number != SIGQUIT))
    kill(runningChild, number);
}

} // namespace

Error replaceProcess(ArrayRef<std::string> command) {
  execvp(command[0].c_str(), toArgv(command).data());
  return cannotRun(command, errno);
}

Expected<int> runProcess(ArrayRef<std::string> command) {
  Expected<pid_t> child = spawn(command, nullptr);
  if (!child)
    return child.takeError();
  runningChild = *child;
  constexpr std::array Forwarded = {SIGHUP,  SIGINT,  SIGQUIT,
                                    SIGTERM, SIGUSR1, SIGUSR2};
  struct sigaction forward = {};
  forward.sa_sigaction = forwardSignal;
  forward.sa_flags = SA_SIGINFO;
  std::array<struct sigaction, Forwarded.size()> previous;
  for (auto [number, action] : zip(Forwarded, previous))
    sigaction(number, &forward, &action);
  int status = waitFor(*child);
  for (auto [number, action] : zip(Forwarded, previous))
    sigaction(number, &action, nullptr);
  return status;
}

int passOnStatus(int waitStatus) {
  if (!WIFSIGNALED(waitStatus))
    return WEXITSTATUS(waitStatus);
  // A core file of this process would replace the program's.
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(WTERMSIG(waitStatus), SIG_DFL);
  std::raise(WTERMSIG(waitStatus));
  return 128 + WTERMSIG(waitStatus);
}

Expected<bool> runLogged(ArrayRef<std::string> command,
                         const std::string &folder, const std::string &log) {
  std::vector<std::string> words = command;
  if (SmallString<128> program(words[0]);
      sys::path::has_parent_path(program) && !sys::fs::make_absolute(program))
    words[0] = program.str();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  Expected<pid_t> child = spawn(words, &actions);
  posix_spawn_file_actions_destroy(&actions);
  if (!child)
    return child.takeError();
  return waitFor(*child) == 0;
}

Expected<std::string> captureOutput(ArrayRef<std::string> command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return cannotRun(command, errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  Expected<pid_t> child = spawn(command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  SmallString<256> output;
  Error failure = sys::fs::readNativeFileToEOF(ends[0], output);
  close(ends[0]);
  if (!child)
    return joinErrors(child.takeError(), std::move(failure));
  int status = waitFor(*child);
  if (failure)
    return failure;
  if (status != 0)
    return createStringError("'" + join(command, " ") + "' failed");
  return std::string(output);
}

} // namespace warpstack
