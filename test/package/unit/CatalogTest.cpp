// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/package/Catalog.h"

#include "entry-abi/Package.h"
#include "test/package/unit/MakeRecord.h"

#include <gmock/gmock.h>

namespace warpstack::package {
namespace {

using testing::HasSubstr;

/// A record for kernel k, whose image is its own description.
std::string record(ImageKind kind, const std::string &arch,
                   std::map<std::string, std::string> strings = {}) {
  strings.insert({{abi::ArchKey, arch}, {abi::SymbolsKey, "j\nk\n"}});
  return makeRecord(kind, strings,
                    arch + (kind == ImageKind::Ptx ? ".ptx" : ""));
}

std::string cubin(const std::string &arch) {
  return record(ImageKind::Cubin, arch);
}
std::string ptx(const std::string &arch) {
  return record(ImageKind::Ptx, arch);
}

/// The chosen image, or else the message.
std::string choose(const std::string &package, const std::string &device) {
  Catalog catalog(device);
  EXPECT_TRUE(catalog.add(0, package));
  const Catalog::Image *image = catalog.candidate("k", 0);
  return image ? std::string(image->record.image)
               : catalog.explainMiss("k").message;
}

TEST(Catalog, PrefersExactThenCompatibleThenPtx) {
  std::string package = ptx("sm_70") + ptx("sm_89") + cubin("sm_86") +
                        cubin("sm_80") + ptx("sm_80") + cubin("sm_100");
  EXPECT_EQ(choose(package, "sm_80"), "sm_80");
  EXPECT_EQ(choose(package, "sm_86"), "sm_86");
  EXPECT_EQ(choose(package, "sm_89"), "sm_86");
  EXPECT_EQ(choose(package, "sm_90"), "sm_89.ptx");
  EXPECT_EQ(choose(package, "sm_75"), "sm_70.ptx");
  EXPECT_EQ(choose(package, "sm_103"), "sm_100");
  EXPECT_THAT(choose(package, "sm_61"),
              HasSubstr("sm_86 cubin, sm_89 PTX, and the device is sm_61"));
}

TEST(Catalog, KeepsSpecificImagesToTheirDevices) {
  std::string package =
      ptx("sm_90") + ptx("sm_90a") + cubin("sm_100a") + ptx("sm_100f");
  EXPECT_EQ(choose(package, "sm_90"), "sm_90a.ptx");
  EXPECT_EQ(choose(package, "sm_100"), "sm_100a");
  EXPECT_EQ(choose(package, "sm_103"), "sm_100f.ptx");
  EXPECT_EQ(choose(package, "sm_120"), "sm_90.ptx");
}

TEST(Catalog, MatchesAmdProcessorsAndSettings) {
  std::string package = record(ImageKind::Object, "gfx90a") +
                        record(ImageKind::Object, "gfx90a:xnack+") +
                        ptx("sm_80");
  EXPECT_EQ(choose(package, "gfx90a:sramecc+:xnack+"), "gfx90a:xnack+");
  EXPECT_EQ(choose(package, "gfx90a:sramecc+:xnack-"), "gfx90a");
  EXPECT_THAT(choose(package, "gfx906"), HasSubstr("the device is gfx906"));
}

TEST(Catalog, TakesAGenericProcessorsCodeLast) {
  std::string package = record(ImageKind::Object, "gfx9-generic:xnack-") +
                        record(ImageKind::Object, "gfx900");
  EXPECT_EQ(choose(package, "gfx900:xnack-"), "gfx900");
  EXPECT_EQ(choose(package, "gfx906:sramecc+:xnack-"), "gfx9-generic:xnack-");
  for (const char *device : {"gfx906:xnack+", "gfx90a:xnack-"})
    EXPECT_THAT(choose(package, device), HasSubstr("the device is gfx90"));
}

TEST(Catalog, RanksAFatbinByItsBestMember) {
  std::string package =
      ptx("sm_86") + record(ImageKind::Fatbin, "sm_70",
                            {{abi::TargetsKey, "sm_70,sm_80,compute_70"}});
  EXPECT_EQ(choose(package, "sm_86"), "sm_70");
  EXPECT_EQ(choose(package, "sm_90"), "sm_86.ptx");
}

TEST(Catalog, PassesOverAnEntryAbiThatIsTooNew) {
  std::string tooNew =
      record(ImageKind::Cubin, "sm_80", {{abi::AbiVersionKey, "99"}});
  EXPECT_EQ(choose(tooNew + ptx("sm_80"), "sm_80"), "sm_80.ptx");
  EXPECT_THAT(choose(tooNew, "sm_80"), HasSubstr("entry ABI version 99"));
}

TEST(Catalog, ChecksumIsZlibsCrc32) {
  for (auto [text, valid] :
       {std::pair{"123456789", true}, {"123456780", false}}) {
    std::string bytes =
        makeRecord(ImageKind::Ptx, {{abi::ChecksumKey, "3421780262"}}, text);
    EXPECT_EQ(bool(verifyChecksum(readRecords(bytes)->front())), valid);
  }
}

} // namespace
} // namespace warpstack::package
