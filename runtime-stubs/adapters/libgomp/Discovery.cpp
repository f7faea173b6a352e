// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What libgomp asks as it looks for devices. Only then are a program's images
// compared with the GPUs of both vendors, since a child forked later has none.
#include "runtime-stubs/adapters/libgomp/Interface.h"
#include "runtime-stubs/adapters/libgomp/StockPlugin.h"
#include "runtime-stubs/host/startup/UnfitImages.h"

#include <cstdlib>
#include <map>
#include <mutex>

using namespace warpstack;
using namespace warpstack::gomp;

namespace {

/// From libgomp-plugin.h: OpenMP 4 and OpenACC 2.
constexpr unsigned Capabilities = 0xc;

/// What an AMD image's descriptor points to first.
struct CodeObject {
  size_t size;
  const char *bytes;
};

struct Programs {
  static Programs &get() {
    static Programs &instance = *new Programs;
    return instance;
  }

  std::mutex mutex;
  /// By the host table, of which each program or library has its own.
  std::map<const void *, std::vector<ImageTarget>> images;
};

/// The first object is the program's own. GCC's libraries run on any device.
std::optional<ImageTarget> targetOfPtx(const ImageDescriptor &image) {
  std::string_view text(image.objects->text, image.objects->size);
  size_t start = text.find("sm_", text.find(".target"));
  if (start == std::string_view::npos)
    return std::nullopt;
  text.remove_prefix(start);
  return ImageTarget{std::string(text.substr(0, text.find_first_of(", \n"))),
                     /*isPtx=*/true};
}

std::optional<ImageTarget> targetOf(int vendor, const void *image) {
  if (vendor == NvidiaVendor)
    return targetOfPtx(*static_cast<const ImageDescriptor *>(image));
  if (vendor != AmdVendor)
    return std::nullopt;
  const CodeObject &object = **static_cast<const CodeObject *const *>(image);
  return targetOfMachineCode({object.bytes, object.size});
}

std::string gccRemedy(const std::string &gpu) {
  if (gpu.starts_with("sm_")) {
    // Not every GCC knows those after sm_80, and the driver takes PTX for older
    // ones.
    bool isKnown = std::stoi(gpu.substr(3)) < 80;
    return "compile and link with -foffload=nvptx-none" +
           (isKnown ? " -foffload-options=nvptx-none=-march-map=" + gpu : "");
  }
  if (libgompVersion() < VersionWithControls && gpu != "gfx803" &&
      gpu != "gfx900" && gpu != "gfx906")
    return "this GCC cannot offload to it, so use a later one, or use Clang, "
           "and " +
           clangRemedy(gpu);
  return "compile and link with -foffload=amdgcn-amdhsa "
         "-foffload-options=amdgcn-amdhsa=-march=" +
         (gpu == "gfx803" ? "fiji" : gpu);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void warpstackNoteImage(unsigned version, const void *hostTable, int vendor,
                        const void *image) {
  if (interfaceOf(version) > NewestVersion)
    return;
  if (interfaceOf(version) >= VersionWithControls)
    image = static_cast<const uintptr_t *>(image) + 1;
  std::lock_guard lock(Programs::get().mutex);
  if (std::optional<ImageTarget> target = targetOf(vendor, image))
    Programs::get().images[hostTable].push_back(*target);
}

unsigned GOMP_OFFLOAD_version() {
  return doesWithoutStockPlugin() ? libgompVersion()
                                  : WARPSTACK_STOCK(version)();
}

const char *GOMP_OFFLOAD_get_name() { return "nvptx"; }
unsigned GOMP_OFFLOAD_get_caps() { return Capabilities; }
int GOMP_OFFLOAD_get_type() { return NvidiaVendor; }

int GOMP_OFFLOAD_get_num_devices(unsigned requirements) {
  int count = doesWithoutStockPlugin()
                  ? 0
                  : WARPSTACK_STOCK(get_num_devices)(requirements);
  std::unique_lock lock(Programs::get().mutex);
  auto programs = std::exchange(Programs::get().images, {});
  lock.unlock();
  bool userChose =
      std::getenv("OMP_DEFAULT_DEVICE") || std::getenv("ACC_DEVICE_TYPE");
  for (const auto &[hostTable, images] : programs)
    warnIfUnfit(images, {.remedy = gccRemedy,
                         .usesFirstGpu = !userChose,
                         .keepsHsaStarted = true});
  return count;
}

} // extern "C"
#pragma GCC visibility pop
