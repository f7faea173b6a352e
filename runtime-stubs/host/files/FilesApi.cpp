// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <warpstack/files.h>
#include "runtime-stubs/host/ApiSupport.h"
#include "runtime-stubs/host/files/DeviceFiles.h"

#include <warpstack/files.h>

using namespace warpstack;
using files::ArenaImage;
using files::DeviceFiles;

namespace {

template <typename Action>
Status onFiles(warpstack_device &device, Action action) {
  return onDevice(device, [&](Launcher &launcher) -> Status {
    Result<DeviceFiles *> files = launcher.files();
    WARPSTACK_TRY(files);
    return action(**files);
  });
}

warpstack_status
onArena(warpstack_device *device, bool changes,
        std::initializer_list<std::pair<const char *, const void *>> arguments,
        const std::function<Status(ArenaImage &)> &action) {
  Status status = requireArguments({{"device", device}});
  if (status)
    status = requireArguments(arguments);
  if (status)
    status = onFiles(*device, [&](DeviceFiles &files) {
      return files.withArena(changes, action);
    });
  return toApiStatus(status);
}

} // namespace

warpstack_status warpstack_use_file_store(warpstack_device *device,
                                          warpstack_file_store store) {
  if (Status given = requireArguments({{"device", device}}); !given)
    return toApiStatus(given);
  if (store != WARPSTACK_STORE_HOST && store != WARPSTACK_STORE_MEMORY)
    return toApiStatus(Failure{FailureKind::InvalidArgument,
                               std::to_string(store) + " is not a file store"});
  return toApiStatus(onFiles(*device, [&](DeviceFiles &files) {
    return files.useStore(store == WARPSTACK_STORE_HOST
                              ? abi::FileStore::Host
                              : abi::FileStore::Memory);
  }));
}

warpstack_status warpstack_put_file(warpstack_device *device, const char *path,
                                    const void *bytes, size_t size) {
  return onArena(
      device, /*changes=*/true, {{"path", path}, {"bytes", size ? bytes : ""}},
      [&](ArenaImage &image) {
        return image.put(path, {static_cast<const char *>(bytes), size});
      });
}

warpstack_status warpstack_get_file(warpstack_device *device, const char *path,
                                    void *bytes, size_t capacity,
                                    size_t *size) {
  return onArena(
      device, /*changes=*/false,
      {{"path", path}, {"bytes", capacity ? bytes : ""}, {"size", size}},
      [&](ArenaImage &image) -> Status {
        Result<uint64_t> whole =
            image.get(path, {static_cast<char *>(bytes), capacity});
        WARPSTACK_TRY(whole);
        *size = *whole;
        return {};
      });
}

warpstack_status warpstack_preload_files(warpstack_device *device,
                                         const char *directory) {
  return onArena(device, /*changes=*/true, {{"directory", directory}},
                 [&](ArenaImage &image) { return image.preload(directory); });
}

warpstack_status warpstack_export_files(warpstack_device *device,
                                        const char *directory) {
  Status status =
      requireArguments({{"device", device}, {"directory", directory}});
  if (status)
    status = onFiles(
        *device, [&](DeviceFiles &files) { return files.exportTo(directory); });
  return toApiStatus(status);
}
