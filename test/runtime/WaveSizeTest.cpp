// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A gfx1100 with 4 compute units, on which each kernel has its own wave size.
#include "runtime-stubs/host/BackEnds.h"
#include "test/runtime/Kernels.h"

#include <gtest/gtest.h>

namespace warpstack {
namespace {

class WaveSizes : public testing::Test {
protected:
  void SetUp() override {
    device = std::move(*openDevice(0));
    narrow = load("narrow.hsaco");
    wide = load("wide.hsaco");
  }

  FunctionHandle load(const char *name) {
    std::string image = readImage(name);
    return *device->findFunction(
        *device->loadModule(std::as_bytes(std::span(image))), "recurse");
  }

  uint32_t residentBlocks(FunctionHandle kernel, uint32_t threads) {
    return *device->residentBlocks(kernel, {{100, 1, 1}, {threads, 1, 1}});
  }

  std::unique_ptr<Device> device;
  FunctionHandle narrow = nullptr;
  FunctionHandle wide = nullptr;
};

TEST_F(WaveSizes, APairOfComputeUnitsHolds64WavesOfEither) {
  EXPECT_EQ(residentBlocks(narrow, 1024), 2 * 2U);
  EXPECT_EQ(residentBlocks(narrow, 640), 2 * 3U);
  EXPECT_EQ(residentBlocks(wide, 1024), 2 * 4U);
}

TEST_F(WaveSizes, AStackThatOnlyANarrowWaveCanHaveSparesTheQueue) {
  ASSERT_TRUE(device->setHardwareStackLimit(200 << 10));
  int value = 10;
  DeviceAddress word = *device->allocate(sizeof value);
  ASSERT_TRUE(device->write(word, &value, sizeof value));
  auto launch = [&](FunctionHandle kernel) {
    return device->launch(kernel, {{1, 1, 1}, {1, 1, 1}},
                          std::as_bytes(std::span(&word, 1)), nullptr);
  };

  Status refused = launch(wide);
  ASSERT_FALSE(refused);
  EXPECT_NE(refused.error().message.find("limit of 131056"), std::string::npos);
  ASSERT_TRUE(launch(narrow));
  ASSERT_TRUE(device->read(&value, word, sizeof value));
  EXPECT_EQ(value, 55);
}

} // namespace
} // namespace warpstack
