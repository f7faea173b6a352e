// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's GCN plugin holds one image for each device. It drops that for the
// next, and then runs whichever kernel there has the same name. So this library
// stands in for it, and loads a copy of the plugin for each further image.
//
// The first copy does all that involves no image. Memory is the HSA runtime's,
// so the copies share it.
//
// This library does not link libgomp, whose constructor would then run as it is
// loaded, before the adapter for nvptx is there.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/libgomp/Forward.h"
#include "runtime-stubs/adapters/libgomp/OlderAmdImages.h"
#include "runtime-stubs/adapters/workarounds/AmdControls.h"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <span>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <vector>

using namespace warpstack::gomp;

namespace {

constexpr char PluginName[] = "libgomp-plugin-gcn.so.1";

/// From libgomp-plugin.h.
constexpr unsigned Capabilities = 0xc;

/// Beside libgomp, or else where libgomp's own dlopen would have found it.
std::string findStockPlugin() {
  std::string beside = besideLibgomp(PluginName);
  void *libgomp = dlopen("libgomp.so.1", RTLD_LAZY);
  Dl_serinfo sizes;
  if (access(beside.c_str(), F_OK) == 0 ||
      dlinfo(libgomp, RTLD_DI_SERINFOSIZE, &sizes) != 0)
    return beside;
  std::vector<Dl_serinfo> list(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(libgomp, RTLD_DI_SERINFO, list.data());
  for (const Dl_serpath &folder :
       std::span(&list[0].dls_serpath[0], sizes.dls_cnt))
    if (std::string path = folder.dls_name + std::string("/") + PluginName;
        access(path.c_str(), F_OK) == 0)
      return path;
  return beside;
}

const char *stockPath() {
  static const std::string &path = *new std::string(findStockPlugin());
  return path.c_str();
}

/// Null if it is not installed.
void *stockPlugin() {
  static void *plugin = dlopen(stockPath(), RTLD_LAZY | RTLD_LOCAL);
  return plugin;
}

void *findIn(void *plugin, const char *name) {
  std::string symbol = std::string("GOMP_OFFLOAD_") + name;
  void *function = dlsym(plugin, symbol.c_str());
  if (!function)
    WARPSTACK_LIBGOMP(GOMP_PLUGIN_fatal)("warpstack: %s lacks %s", PluginName,
                                         symbol.c_str());
  return function;
}

/// In a function that has the stock one's signature, that of a copy.
#define WARPSTACK_IN(plugin, name)                                             \
  reinterpret_cast<decltype(&GOMP_OFFLOAD_##name)>(findIn(plugin, #name))

/// dlopen knows a library by its file and by its path. So the copy gets a file
/// of its own, which stays open. Null after an error.
void *loadCopy() {
  int original = open(stockPath(), O_RDONLY | O_CLOEXEC);
  int copy = memfd_create(PluginName, MFD_CLOEXEC);
  ssize_t sent = 0;
  while ((sent = sendfile(copy, original, nullptr, INT32_MAX)) > 0)
    continue;
  const char *problem = sent < 0 ? std::strerror(errno) : nullptr;
  close(original);
  std::string path = "/proc/self/fd/" + std::to_string(copy);
  if (void *plugin = problem ? nullptr : dlopen(path.c_str(), RTLD_LAZY))
    return plugin;
  WARPSTACK_LIBGOMP(GOMP_PLUGIN_error)(
      "warpstack: cannot load a copy of %s for another library's "
      "regions: %s",
      PluginName, problem ? problem : dlerror());
  close(copy);
  return nullptr;
}

struct Holder {
  void *plugin;
  /// Null while it is free.
  const void *image;
};

struct State {
  static State &get() {
    static State &instance = *new State;
    return instance;
  }

  /// Not held during a call of a plugin, which may end the process.
  std::mutex mutex;
  std::vector<void *> plugins = {stockPlugin()};
  /// For each device, the copies that have opened it, in the order of
  /// `plugins`.
  std::map<int, std::vector<Holder>> holders;
  std::map<uintptr_t, Holder> holderOfKernel;
};

/// Null after an error. `isNew` says that it has yet to open the device.
void *reserveHolder(int device, const void *image, bool &isNew) {
  State &state = State::get();
  std::lock_guard lock(state.mutex);
  std::vector<Holder> &holders = state.holders[device];
  for (Holder &holder : holders)
    if (!holder.image) {
      holder.image = image;
      return holder.plugin;
    }
  if (holders.size() == state.plugins.size()) {
    void *copy = loadCopy();
    if (!copy)
      return nullptr;
    state.plugins.push_back(copy);
  }
  isNew = !holders.empty();
  return holders.emplace_back(state.plugins[holders.size()], image).plugin;
}

void *releaseHolder(int device, const void *image) {
  std::lock_guard lock(State::get().mutex);
  for (Holder &holder : State::get().holders[device])
    if (holder.image == image) {
      holder.image = nullptr;
      return holder.plugin;
    }
  return stockPlugin();
}

Holder holderOf(const void *kernel) {
  std::lock_guard lock(State::get().mutex);
  return State::get().holderOfKernel.at(reinterpret_cast<uintptr_t>(kernel));
}

void *pluginOf(const void *kernel) { return holderOf(kernel).plugin; }

/// A later plugin would free a running kernel's memory, fail at its lock, and
/// so lose the status of a process that is ending.
bool abandonsDevices() {
  if (libgompVersion() == 1 ||
      !warpstack::workarounds::isOnInRuntime("locked-exit"))
    return false;
  void *shim = dlopen(std::getenv("HSA_RUNTIME_LIB"), RTLD_LAZY | RTLD_NOLOAD);
  auto *abandon =
      reinterpret_cast<bool (*)()>(dlsym(shim, "warpstackAbandonIfBusy"));
  return abandon && abandon();
}

} // namespace

void *warpstack::gomp::findStockFunction(const char *name) {
  return findIn(stockPlugin(), name);
}

#pragma GCC visibility push(default)
extern "C" {

bool GOMP_OFFLOAD_openacc_async_synchronize(void *queue);

unsigned GOMP_OFFLOAD_version() { return libgompVersion(); }
const char *GOMP_OFFLOAD_get_name() { return "gcn"; }
unsigned GOMP_OFFLOAD_get_caps() { return Capabilities; }
int GOMP_OFFLOAD_get_type() { return AmdVendor; }

// Here and below, an older plugin ignores the arguments that it does not know.
int GOMP_OFFLOAD_get_num_devices(unsigned requirements) {
  return stockPlugin() ? WARPSTACK_STOCK(get_num_devices)(requirements) : 0;
}

bool GOMP_OFFLOAD_init_device(int device) {
  return WARPSTACK_STOCK(init_device)(device);
}

bool GOMP_OFFLOAD_fini_device(int device) {
  if (abandonsDevices())
    return true;
  AmdControls::of(device).forgetAll();
  std::unique_lock lock(State::get().mutex);
  std::vector<Holder> holders = std::move(State::get().holders[device]);
  lock.unlock();
  bool succeeded = true;
  for (; holders.size() > 1; holders.pop_back())
    succeeded &= WARPSTACK_IN(holders.back().plugin, fini_device)(device);
  return WARPSTACK_STOCK(fini_device)(device) && succeeded;
}

int GOMP_OFFLOAD_load_image(int device, unsigned version, const void *image,
                            AddressRange **ranges, uint64_t **reverseFunctions,
                            uint64_t *indirectFunctions) {
  if (isControlsImage(image))
    return AmdControls::of(device).load(*ranges);
  bool isNew = false;
  void *plugin = reserveHolder(device, image, isNew);
  if (!plugin || (isNew && !WARPSTACK_IN(plugin, init_device)(device)))
    return -1;
  AmdImage given = convertAmdImage({version, image});
  int count = WARPSTACK_IN(plugin, load_image)(
      device, given.version, given.descriptor, ranges, reverseFunctions,
      indirectFunctions);
  if (count > 0 && libgompVersion() >= VersionWithControls)
    AmdControls::of(device).adopt(image, (*ranges)[count - 1]);
  std::lock_guard lock(State::get().mutex);
  // The variables that follow the kernels do no harm here.
  for (int index = 0; index < count; ++index)
    State::get().holderOfKernel[(*ranges)[index].start] = {plugin, image};
  return count;
}

bool GOMP_OFFLOAD_unload_image(int device, unsigned version,
                               const void *image) {
  if (isControlsImage(image))
    return true;
  AmdControls::of(device).forget(image);
  AmdImage given = convertAmdImage({version, image});
  return WARPSTACK_IN(releaseHolder(device, image),
                      unload_image)(device, given.version, given.descriptor);
}

bool GOMP_OFFLOAD_can_run(void *kernel) {
  return WARPSTACK_IN(pluginOf(kernel), can_run)(kernel);
}

void GOMP_OFFLOAD_run(int device, void *kernel, void *arguments,
                      void **requests) {
  AmdControls::of(device).beforeLaunch(holderOf(kernel).image);
  WARPSTACK_IN(pluginOf(kernel), run)(device, kernel, arguments, requests);
}

void GOMP_OFFLOAD_async_run(int device, void *kernel, void *arguments,
                            void **requests, void *task) {
  AmdControls::of(device).beforeLaunch(holderOf(kernel).image);
  WARPSTACK_IN(pluginOf(kernel), async_run)
  (device, kernel, arguments, requests, task);
}

void GOMP_OFFLOAD_openacc_exec(void *kernel, size_t count, void **host,
                               void **device, unsigned *dimensions,
                               void *memory) {
  WARPSTACK_IN(pluginOf(kernel), openacc_exec)
  (kernel, count, host, device, dimensions, memory);
}

// The queue is the first copy's. Another runs its kernel once that is empty.
void GOMP_OFFLOAD_openacc_async_exec(void *kernel, size_t count, void **host,
                                     void **device, unsigned *dimensions,
                                     void *memory, void *queue) {
  if (pluginOf(kernel) == stockPlugin())
    return WARPSTACK_STOCK(openacc_async_exec)(kernel, count, host, device,
                                               dimensions, memory, queue);
  WARPSTACK_STOCK(openacc_async_synchronize)(queue);
  GOMP_OFFLOAD_openacc_exec(kernel, count, host, device, dimensions, memory);
}

} // extern "C"
#pragma GCC visibility pop

WARPSTACK_FORWARD(void *, alloc, (int device, size_t bytes), (device, bytes))
WARPSTACK_FORWARD(bool, free, (int device, void *memory), (device, memory))
