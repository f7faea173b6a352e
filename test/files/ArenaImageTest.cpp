// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Preloading and exporting the memory store.
#include "runtime-stubs/host/files/ArenaImage.h"
#include "runtime-stubs/host/files/Exporter.h"
#include "test/files/Support.h"

namespace warpstack::test {
namespace {

using files::ArenaImage;
using files::Exporter;

Status exportTo(ArenaImage &image, const std::string &directory) {
  return Exporter().run(image.contents(), directory,
                        Exporter::Occasion::Request);
}

TEST(ArenaImage, ExportsWhatWasPreloaded) {
  Sandbox sandbox;
  std::string large = Random(9).text("abc", 5 << 20);
  sandbox.directory("in/d/empty");
  writeHostFile("in/d/größe ☃", large);
  writeHostFile("in/nothing", "");

  Result<ArenaImage> image = ArenaImage::create(6 << 20);
  ASSERT_TRUE(image->preload("in/"));
  ASSERT_TRUE(image->put("/x/y/z", "put"));
  ASSERT_TRUE(exportTo(*image, "out"));
  EXPECT_TRUE(readHostFile("out/d/größe ☃") == large);
  EXPECT_EQ(readHostFile("out/x/y/z"), "put");
  EXPECT_TRUE(std::filesystem::is_regular_file("out/nothing"));
  EXPECT_TRUE(std::filesystem::is_directory("out/d/empty"));
  char start[3] = {};
  EXPECT_EQ(*image->get("x/y/z", {start, 2}), 3U);
  EXPECT_STREQ(start, "pu");
}

TEST(ArenaImage, MayBeLargerThanTheHostsMemory) {
  Result<ArenaImage> image = ArenaImage::create(uint64_t{128} << 30);
  ASSERT_TRUE(image) << image.error().message;
  EXPECT_TRUE(image->put("a", "text"));
}

TEST(ArenaImage, RefusesToPreloadEndlessNesting) {
  Sandbox sandbox;
  sandbox.directory("in");
  std::filesystem::create_symlink("missing", "in/broken");
  Result<ArenaImage> image = ArenaImage::create(4096);
  EXPECT_TRUE(image->preload("in"));
  std::filesystem::create_symlink(".", "in/loop");
  Status status = image->preload("in");
  ASSERT_FALSE(status);
  EXPECT_TRUE(status.error().message.ends_with(strerror(ELOOP)));
}

TEST(ArenaImage, ErrorsNameTheCause) {
  Sandbox sandbox;
  Result<ArenaImage> image = ArenaImage::create(4096);
  EXPECT_EQ(image->put("a", std::string(5000, 'x')).error().message,
            "'a' in the memory store: No space left on device; raise "
            "WARPSTACK_FS_SIZE");
  EXPECT_EQ(image->get("b", {}).error().kind, FailureKind::NotFound);
  EXPECT_EQ(image->preload("missing").error().message,
            "cannot read 'missing': No such file or directory");
  writeHostFile("file", "");
  EXPECT_FALSE(exportTo(*image, "file"));
  EXPECT_FALSE(exportTo(*image, ""));
}

} // namespace
} // namespace warpstack::test
