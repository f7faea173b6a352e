// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an export may replace.
#include "runtime-stubs/host/files/Exporter.h"
#include "runtime-stubs/device/files/MemoryStore.h"
#include "runtime-stubs/host/files/ArenaImage.h"
#include "test/files/Support.h"

#include <csignal>
#include <set>
#include <thread>

namespace warpstack::test {
namespace {

namespace fs = std::filesystem;
using files::ArenaImage;
using files::Exporter;
using Occasion = Exporter::Occasion;
using Texts = std::multiset<std::string>;

struct Store {
  Status exportAt(Occasion occasion) {
    return exporter.run(image.contents(), "out", occasion);
  }

  ArenaImage image = std::move(*ArenaImage::create(16 << 10));
  Exporter exporter;
};

class ExporterTest : public testing::Test {
protected:
  ExporterTest() {
    // Files are stamped by a coarse clock, which must have moved since the
    // process started.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    writeHostFile(sandbox.directory("out") + "/a", "good");
  }

  static Texts exported() {
    Texts texts;
    for (const fs::directory_entry &entry : fs::directory_iterator("out"))
      texts.insert(readHostFile(entry.path()));
    return texts;
  }

  Sandbox sandbox;
  Store store;
};

TEST_F(ExporterTest, KeepsTheOldFileIfTheDiskFills) {
  ASSERT_TRUE(store.image.put("a", std::string(4000, 'x')));
  rlimit before = {};
  getrlimit(RLIMIT_FSIZE, &before);
  rlimit small = {1000, before.rlim_max};
  sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  Status status = store.exportAt(Occasion::Request);
  setrlimit(RLIMIT_FSIZE, &before);
  signal(SIGXFSZ, handler);
  EXPECT_FALSE(status);
  EXPECT_EQ(exported(), Texts{"good"});
}

TEST_F(ExporterTest, KeepsTheOldFileIfTheStoreFilled) {
  ASSERT_FALSE(store.image.put("a", std::string(1 << 20, 'x')));
  EXPECT_FALSE(store.exportAt(Occasion::Request));
  EXPECT_EQ(readHostFile("out/a"), "good");
  EXPECT_EQ(exported().size(), 2U);
}

TEST_F(ExporterTest, KeepsLinksAndPermissions) {
  fs::rename("out/a", "real");
  fs::create_symlink("../real", "out/a");
  fs::permissions("real", fs::perms::owner_all);
  ASSERT_TRUE(store.image.put("a", "new"));
  EXPECT_TRUE(store.exportAt(Occasion::Request));
  EXPECT_EQ(readHostFile("real"), "new");
  EXPECT_EQ(fs::status("real").permissions(), fs::perms::owner_all);
}

TEST_F(ExporterTest, KeepsWhatAnotherHasWritten) {
  ASSERT_TRUE(store.image.put("a", "good"));
  EXPECT_TRUE(store.exportAt(Occasion::End));
  ASSERT_TRUE(store.image.put("a", "mine"));
  EXPECT_FALSE(store.exportAt(Occasion::End));
  EXPECT_EQ(readHostFile("out/a"), "good");
  EXPECT_EQ(exported(), (Texts{"good", "mine"}));
}

TEST_F(ExporterTest, UpdatesWhatWasPreloaded) {
  Store idle;
  for (Store *each : {&store, &idle}) {
    ASSERT_TRUE(each->image.preload("out"));
    each->exporter.notePreloaded(each->image.contents());
  }
  ASSERT_TRUE(store.image.put("a", "better"));
  EXPECT_TRUE(store.exportAt(Occasion::End));
  EXPECT_TRUE(idle.exportAt(Occasion::End));
  EXPECT_EQ(exported(), Texts{"better"});
}

TEST_F(ExporterTest, PassesOverWhatATrapLeftInPieces) {
  for (const char *name : {"b", "c", "d"})
    ASSERT_TRUE(store.image.put(name, name));
  memory::nodeAt(store.image.contents(), 2).firstBlock = UINT32_MAX;
  memory::nodeAt(store.image.contents(), 3).parent = 3;
  EXPECT_FALSE(store.exportAt(Occasion::Trap));
  EXPECT_EQ(exported(), (Texts{"good", "d"}));
}

} // namespace
} // namespace warpstack::test
