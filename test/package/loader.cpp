// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The loader under many threads, with files, damage and libraries.
//
// RUN: %enter
// RUN: %clang %for-nvidia %example/series.c -o series.bc
// RUN: warpstack split series.bc
// RUN: warpstack pack series.table -o series.pkg
// RUN: c++ %s %with-runtime -pthread -o app
//
// RUN: %run --stats threads.json -- ./app threads series.pkg
// RUN: %expect-stats threads.json 'modules_loaded == 2'
//
// RUN: %run -- ./app damage series.pkg | FileCheck %s --check-prefix=DAMAGE
// DAMAGE: record 1 at byte {{[0-9]+}}: it is truncated
// DAMAGE: is corrupt: the checksum differs
// DAMAGE: absent.pkg: No such file or directory
//
// RUN: warpstack pack series.pkg -o series.o
// RUN: cc -shared series.o %with-runtime -o libseries.so
// RUN: %run -- ./app library ./libseries.so
//
// LLVM's packager lists no kernels, so the loader looks in each image.
// RUN: clang-offload-packager -o theirs.pkg \
// RUN:   --image=file=series.pkg.images/0.ptx,triple=nvptx64,arch=sm_80 \
// RUN:   --image=file=series.pkg.images/1.ptx,triple=nvptx64,arch=sm_80
// RUN: %run --stats theirs.json -- ./app threads theirs.pkg
// RUN: %expect-stats theirs.json 'modules_loaded == 2'
#include <warpstack/package.h>

#include <cassert>
#include <cstdio>
#include <dlfcn.h>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

static warpstack_device *device;
static warpstack_package *package;

static warpstack_status find(const char *name) {
  warpstack_kernel *kernel = nullptr;
  return warpstack_find_packaged_kernel(package, name, &kernel);
}

static void findFromThreads(const char *path) {
  assert(!warpstack_open_package_file(device, path, &package));
  std::vector<warpstack_kernel *> found(16);
  std::vector<std::thread> threads;
  for (size_t i = 0; i < found.size(); ++i)
    threads.emplace_back([&, i] {
      assert(!warpstack_find_packaged_kernel(
          package, i % 2 ? "cubes" : "squares", &found[i]));
    });
  for (std::thread &thread : threads)
    thread.join();
  for (size_t i = 0; i < found.size(); ++i)
    assert(found[i] == found[i % 2] && found[i] != found[1 - i % 2]);
  assert(find("absent") == WARPSTACK_ERROR_NOT_FOUND);
  warpstack_close_package(package);
}

static void refuseDamage(const char *path) {
  std::ifstream file(path);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  assert(warpstack_open_package(device, bytes.data(), bytes.size() - 1,
                                &package) == WARPSTACK_ERROR_INVALID_ARGUMENT);
  std::puts(warpstack_last_error());

  // Damage to the last image leaves the other usable.
  bytes[bytes.size() - 30] ^= 1;
  assert(!warpstack_open_package(device, bytes.data(), bytes.size(), &package));
  assert(find("squares") == WARPSTACK_SUCCESS);
  assert(find("cubes") == WARPSTACK_ERROR_INVALID_ARGUMENT);
  std::puts(warpstack_last_error());
  warpstack_close_package(package);

  assert(warpstack_open_package_file(device, "absent.pkg", &package));
  std::puts(warpstack_last_error());
}

static void followLibrary(const char *path) {
  assert(!warpstack_open_embedded_package(device, &package));
  for (int round = 0; round < 2; ++round) {
    assert(find("cubes") == WARPSTACK_ERROR_NOT_FOUND);
    void *library = dlopen(path, RTLD_NOW);
    assert(library && find("cubes") == WARPSTACK_SUCCESS);
    dlclose(library);
  }
  warpstack_close_package(package);
}

int main(int, char **argv) {
  assert(!warpstack_open_device(0, &device));
  std::string mode = argv[1];
  (mode == "threads"  ? findFromThreads
   : mode == "damage" ? refuseDamage
                      : followLibrary)(argv[2]);
  warpstack_close_device(device);
}
