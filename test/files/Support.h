// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the tests of files share.
#pragma once

#include "runtime-stubs/device/files/platform/CpuDevice.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <sys/resource.h>

namespace warpstack::test {

using namespace warpstack::device;
using files::FileSettings;

/// A new directory, which is the working directory while this lives.
class Sandbox {
public:
  Sandbox();
  ~Sandbox();

  /// The absolute path of something in it.
  std::string operator/(const std::string &name) const { return top / name; }
  /// The same, of a directory that it makes.
  std::string directory(const std::string &name) const;

private:
  std::filesystem::path before, top;
};

/// A gpu_fs_server of the test's own, ready once this is constructed.
class ServerProcess {
public:
  ServerProcess(const std::string &root, const std::string &socket,
                const rlimit *descriptors = nullptr);
  ~ServerProcess();

  /// Gives the status from waitpid, once the server has stopped or ended.
  int signal(int number);
  size_t openDescriptors() const;

private:
  pid_t process;
};

enum class Route { Memory, Host, Confined, Server };
void PrintTo(Route route, std::ostream *out); // NOLINT: GoogleTest's name

/// Device code whose relative paths lead to a fresh store. Unless that is in
/// memory, it is the directory "root" of the sandbox.
struct Fixture {
  explicit Fixture(Route route, FileSettings settings = smallStore());
  static FileSettings smallStore();

  Sandbox sandbox;
  std::string root = sandbox.directory("root");
  std::optional<ServerProcess> server;
  std::optional<CpuDevice> device;
};

std::string readHostFile(const std::string &path);
void writeHostFile(const std::string &path, const std::string &contents);
/// With the device's functions.
std::string readDeviceFile(const char *path);

class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint64_t bits() { return engine(); }
  /// From zero to below `limit`.
  int below(int limit) { return static_cast<int>(engine() % limit); }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  std::string text(std::string_view alphabet, size_t length);
  /// Often one that is hard to round.
  double real();

private:
  std::mt19937_64 engine;
};

/// How many times to repeat a random test: WARPSTACK_TEST_EFFORT times `usual`.
int repetitions(int usual);

} // namespace warpstack::test
