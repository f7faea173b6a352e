// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Confinement to a root, and gpu_fs_server under clients that misbehave.
#include "runtime-stubs/host/files/RemoteFiles.h"
#include "test/files/Support.h"

#include <csignal>
#include <fcntl.h>
#include <list>
#include <sys/socket.h>
#include <sys/stat.h>
#include <thread>

namespace fs = std::filesystem;

namespace warpstack::test {
namespace {

using files::Connection;
using files::FileOperation;
using files::FileRequest;
using files::OwnedDescriptor;

class RootTest : public testing::TestWithParam<Route> {};

TEST_P(RootTest, NoPathLeavesTheRoot) {
  Fixture setup(GetParam());
  std::string outside = setup.sandbox.directory("rootless");
  setup.sandbox.directory("rootless/empty");
  setup.sandbox.directory("root/d");
  writeHostFile(outside + "/secret", "kept");
  writeHostFile(setup.root + "/mine", "mine");
  fs::create_symlink(outside, setup.root + "/absolute");
  fs::create_symlink("../../rootless", setup.root + "/d/relative");
  fs::create_symlink("../rootless/new", setup.root + "/dangling");

  auto refused = [](int64_t result) { return result < 0 && errno == EACCES; };
  abi::FileStatus status;
  for (const std::string &way :
       {outside, setup.root + "/../rootless", std::string("../rootless"),
        std::string("d/../../rootless"), std::string("absolute"),
        std::string("d/relative")}) {
    SCOPED_TRACE(way);
    std::string secret = way + "/secret";
    std::string fresh = way + "/new";
    EXPECT_TRUE(refused(gpu_open(secret.c_str(), O_RDONLY)));
    EXPECT_TRUE(refused(gpu_creat(fresh.c_str(), 0600)));
    EXPECT_TRUE(refused(gpu_stat(secret.c_str(), &status)));
    EXPECT_TRUE(refused(gpu_mkdir(fresh.c_str(), 0700)));
    EXPECT_TRUE(refused(gpu_remove(secret.c_str())));
    EXPECT_TRUE(refused(gpu_rmdir((way + "/empty/").c_str())));
    EXPECT_TRUE(refused(gpu_rename(secret.c_str(), "taken")));
    EXPECT_TRUE(refused(gpu_rename("mine", secret.c_str())));
  }
  EXPECT_TRUE(refused(gpu_creat("dangling", 0600)));
  EXPECT_LT(gpu_rename("..", "up"), 0);
  EXPECT_EQ(readHostFile(outside + "/secret"), "kept");
  EXPECT_EQ(std::distance(fs::directory_iterator(outside), {}), 2);

  fs::create_symlink("d/../mine", setup.root + "/inside");
  EXPECT_EQ(readDeviceFile("inside"), "mine");
  EXPECT_EQ(readDeviceFile((setup.root + "/mine").c_str()), "mine");
}

INSTANTIATE_TEST_SUITE_P(Stores, RootTest,
                         testing::Values(Route::Confined, Route::Server),
                         testing::PrintToStringParamName());

/// Speaks to the server directly.
struct RawClient : Connection {
  explicit RawClient(const std::string &path)
      : Connection(OwnedDescriptor(::socket(AF_UNIX, SOCK_STREAM, 0))) {
    sockaddr_un address = *files::socketAddress(path);
    EXPECT_EQ(connect(descriptor(), reinterpret_cast<sockaddr *>(&address),
                      sizeof address),
              0);
  }

  abi::FileGreeting greet(uint32_t version = abi::FileProtocolVersion) {
    abi::FileGreeting greeting = {.version = version};
    EXPECT_TRUE(send(&greeting, sizeof greeting) &&
                receive(&greeting, sizeof greeting, &memory));
    if (memory)
      mapWindow(memory, greeting.windowBytes);
    return greeting;
  }

  int64_t ask(FileRequest request, std::string_view data = {}) {
    data.copy(window().data(), data.size());
    int64_t result = 0;
    EXPECT_TRUE(send(&request, sizeof request) &&
                receive(&result, sizeof result));
    return result;
  }

  int64_t open(const std::string &path) {
    auto bytes = static_cast<uint32_t>(path.size() + 1);
    return ask({FileOperation::Open, 0, O_RDWR | O_CREAT, 06777, 0, bytes},
               {path.c_str(), bytes});
  }

  OwnedDescriptor memory;
};

class ServerTest : public testing::Test {
protected:
  static FileSettings impatient() {
    FileSettings settings = Fixture::smallStore();
    settings.timeout = std::chrono::seconds(2);
    return settings;
  }
  void expectStillServing() {
    Stream *stream = gpu_fopen("check", "w");
    gpu_fputs("served", stream);
    EXPECT_EQ(gpu_fclose(stream), 0);
    EXPECT_EQ(readHostFile(setup->root + "/check"), "served");
  }
  void expectErrorsAfter(int signal) {
    setup.reset();
    setup.emplace(Route::Server, impatient());
    Stream *stream = gpu_fopen("a", "w");
    ASSERT_NE(stream, nullptr);
    setup->server->signal(signal);
    gpu_fputs("lost", stream);
    EXPECT_EQ(gpu_fclose(stream), EOF);
    EXPECT_EQ(errno, EIO);
    EXPECT_EQ(gpu_fopen("b", "w"), nullptr);
    EXPECT_EQ(errno, EIO);
  }

  std::optional<Fixture> setup{Route::Server};
  std::string socket = setup->sandbox / "socket";
};

TEST_F(ServerTest, OnlyItsOwnerCanConnect) {
  EXPECT_EQ(fs::status(socket).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(ServerTest, AgreesOnAVersion) {
  RawClient newer(socket);
  EXPECT_EQ(newer.greet(99).version, abi::FileProtocolVersion);
  EXPECT_EQ(newer.ask({static_cast<FileOperation>(40)}), -ENOSYS);
  RawClient older(socket);
  EXPECT_EQ(older.greet(0).version, abi::FileProtocolVersion);
  EXPECT_FALSE(older.memory);
}

TEST_F(ServerTest, RefusesMalformedRequests) {
  RawClient client(socket);
  client.greet();
  EXPECT_EQ(client.open("a"), abi::FirstFileHandle);
  EXPECT_EQ(fs::status(setup->root + "/a").permissions() & fs::perms::set_uid,
            fs::perms::none);
  EXPECT_EQ(client.ask({FileOperation::Open, 0, 0, 0, 0, 1}, "a"), -EINVAL);
  EXPECT_EQ(client.ask({FileOperation::Write, 3, 0, 0, 0, ~0U}), -EINVAL);
  EXPECT_EQ(client.ask({FileOperation::Read, 3, 0, 0, 0, 0, ~0U}), -EINVAL);
  for (int handle : {INT32_MIN, -1, 0, 1, 4})
    EXPECT_EQ(client.ask({FileOperation::Close, handle}), -EBADF);
  EXPECT_NE(ftruncate(client.memory.get(), 0), 0);

  RawClient other(socket);
  other.greet();
  EXPECT_EQ(other.ask({FileOperation::Close, 3}), -EBADF);
}

TEST_F(ServerTest, OutlivesRandomClients) {
  Random random(8);
  RawClient silent(socket);
  for (int i = 0; i < 50; ++i) {
    RawClient client(socket);
    if (i % 2)
      client.greet();
    std::string noise = random.text("\xff\x01WSFS", random.below(300));
    client.send(noise.data(), noise.size());
  }
  RawClient client(socket);
  client.greet();
  for (int i = 0; i < repetitions(5000); ++i) {
    std::string data = random.text({"ab\0", 3}, random.below(6)) + '\0';
    auto size = [&] {
      return random.pick<uint32_t>({0, uint32_t(data.size()), 144, ~0U});
    };
    client.ask({static_cast<FileOperation>(random.below(17)), random.below(8),
                random.pick<uint32_t>({O_RDWR | O_CREAT, 1, ~0U}), 0700,
                random.pick<int64_t>({-1, 0, 99, INT64_MIN}), size(), size()},
               data);
  }
  expectStillServing();
}

TEST_F(ServerTest, RefusesWhatCouldBlockIt) {
  mkfifo((setup->root + "/pipe").c_str(), 0600);
  EXPECT_EQ(gpu_open("pipe", O_RDONLY), -1);
  EXPECT_EQ(errno, EACCES);
  EXPECT_EQ(gpu_unlink("pipe"), -1);
  expectStillServing();
}

TEST_F(ServerTest, FreesTheDescriptorsOfADeadClient) {
  size_t before = setup->server->openDescriptors();
  {
    RawClient client(socket);
    client.greet();
    for (int i = 0; i < 20; ++i)
      client.open("a");
    EXPECT_GT(setup->server->openDescriptors(), before + 20);
  }
  for (int i = 0; i < 6000 && setup->server->openDescriptors() != before; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(setup->server->openDescriptors(), before);
}

TEST_F(ServerTest, OneClientCannotTakeEveryDescriptor) {
  rlimit few = {64, 64};
  setup->server.emplace(setup->root, socket, &few);
  RawClient client(socket);
  client.greet();
  for (int i = 0; i < 16; ++i)
    ASSERT_GT(client.open("a"), 0);
  EXPECT_EQ(client.open("a"), -EMFILE);
  expectStillServing();
}

// With few descriptors, and with all that this machine allows.
TEST_F(ServerTest, RefusesOneClientTooMany) {
  rlimit all = {};
  getrlimit(RLIMIT_NOFILE, &all);
  all.rlim_cur = all.rlim_max;
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &all), 0);
#ifdef __SANITIZE_THREAD__
  // Each of the server's threads then takes a MiB.
  all.rlim_cur = all.rlim_max = std::min<rlim_t>(all.rlim_max, 1024);
#endif
  for (rlimit limit : {rlimit{64, 64}, all}) {
    setup->server.emplace(setup->root, socket, &limit);
    std::list<RawClient> clients;
    while (clients.size() < std::min<size_t>(limit.rlim_max / 4, 4096))
      ASSERT_EQ(clients.emplace_back(socket).greet().windowBytes,
                files::TransferBytes);
    char byte = 0;
    EXPECT_FALSE(RawClient(socket).receive(&byte, 1));
    EXPECT_EQ(errno, ECONNRESET);
    EXPECT_GT(clients.back().open("a"), 0);
  }
}

TEST_F(ServerTest, StopsCleanlyWithClientsConnected) {
  RawClient silent(socket);
  expectStillServing();
  EXPECT_EQ(setup->server->signal(SIGTERM), 0);
  EXPECT_FALSE(fs::exists(socket));
}

TEST_F(ServerTest, ReplacesTheSocketOfADeadServer) {
  setup->server->signal(SIGKILL);
  setup->server.emplace(setup->root, socket);
  expectStillServing();
}

TEST_F(ServerTest, DeadServerGivesAnError) { expectErrorsAfter(SIGKILL); }
TEST_F(ServerTest, FrozenServerGivesAnError) { expectErrorsAfter(SIGSTOP); }

} // namespace
} // namespace warpstack::test
