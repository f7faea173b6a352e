// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "test/files/Support.h"

#include <bit>
#include <cmath>
#include <csignal>
#include <fstream>
#include <sys/prctl.h>
#include <sys/wait.h>

namespace fs = std::filesystem;

namespace warpstack::test {

Sandbox::Sandbox() : before(fs::current_path()) {
  std::string name = fs::temp_directory_path() / "warpstack-files-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), name);
  top = fs::canonical(name);
  fs::current_path(top);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(before, ignored);
  fs::remove_all(top, ignored);
}

std::string Sandbox::directory(const std::string &name) const {
  fs::create_directories(top / name);
  return top / name;
}

ServerProcess::ServerProcess(const std::string &root, const std::string &socket,
                             const rlimit *descriptors) {
  int output[2];
  if (pipe(output) != 0 || (process = fork()) < 0)
    throw std::system_error(errno, std::generic_category());
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (descriptors)
      setrlimit(RLIMIT_NOFILE, descriptors);
    dup2(output[1], STDOUT_FILENO);
    execl(WARPSTACK_SERVER, "gpu_fs_server", "--root", root.c_str(), "--socket",
          socket.c_str(), nullptr);
    _exit(127);
  }
  close(output[1]);
  char line[512];
  EXPECT_GT(read(output[0], line, sizeof line), 0) << "the server has ended";
  close(output[0]);
}

ServerProcess::~ServerProcess() {
  if (process)
    signal(SIGKILL);
}

int ServerProcess::signal(int number) {
  int status = 0;
  kill(process, number);
  waitpid(process, &status, WUNTRACED);
  if (!WIFSTOPPED(status))
    process = 0;
  return status;
}

size_t ServerProcess::openDescriptors() const {
  return std::distance(
      fs::directory_iterator("/proc/" + std::to_string(process) + "/fd"), {});
}

void PrintTo(Route route, std::ostream *out) { // NOLINT: GoogleTest's name
  const char *names[] = {"Memory", "Host", "Confined", "Server"};
  *out << names[static_cast<int>(route)];
}

FileSettings Fixture::smallStore() {
  FileSettings settings;
  settings.memoryBytes = 16 << 20;
  settings.openFiles = 128;
  return settings;
}

Fixture::Fixture(Route route, FileSettings settings) {
  if (route == Route::Memory)
    settings.store = abi::FileStore::Memory;
  if (route == Route::Host)
    fs::current_path(root);
  if (route == Route::Confined)
    settings.root = root;
  if (route == Route::Server)
    server.emplace(root, settings.socket = sandbox / "socket");
  device.emplace(settings);
}

std::string readHostFile(const std::string &path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void writeHostFile(const std::string &path, const std::string &contents) {
  std::ofstream(path, std::ios::binary) << contents;
}

std::string readDeviceFile(const char *path) {
  std::string contents;
  Stream *stream = gpu_fopen(path, "r");
  char part[5000];
  while (size_t count = gpu_fread(part, 1, sizeof part, stream))
    contents.append(part, count);
  gpu_fclose(stream);
  return contents;
}

std::string Random::text(std::string_view alphabet, size_t length) {
  std::string result(length, ' ');
  char *next = result.data();
  uint64_t state = bits();
  for (const char *letters = alphabet.data(); length--;) {
    state = state * 6364136223846793005 + 1442695040888963407;
    *next++ = letters[(state >> 33) % alphabet.size()];
  }
  return result;
}

double Random::real() {
  double sign = pick({1, -1});
  switch (below(7)) {
  case 0:
    return sign *
           pick<double>({0, INFINITY, NAN, 5e-324, 0.5, 1, 1e23,
                         2.2250738585072014e-308, 1.7976931348623157e308});
  case 1:
    return sign * below(100000) / (1 << below(12));
  case 2:
    return sign * (std::pow(10, below(12)) - 0.5) / std::pow(10, below(16));
  case 3:
    return sign * below(1000) * std::pow(10, below(40) - 20);
  case 4:
    return std::bit_cast<double>(bits() >> (12 + below(52)));
  case 5:
    return std::bit_cast<float>(static_cast<uint32_t>(bits()));
  default:
    return std::bit_cast<double>(bits());
  }
}

int repetitions(int usual) {
  const char *effort = std::getenv("WARPSTACK_TEST_EFFORT");
  return usual * (effort ? std::stoi(effort) : 1);
}

} // namespace warpstack::test
