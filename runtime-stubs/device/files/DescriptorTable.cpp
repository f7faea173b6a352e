// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/DescriptorTable.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device {
namespace {

[[gnu::noinline]] Descriptor *takeSpare() {
  abi::FileServiceBlock &service = fileService();
  LockGuard guard(service.spareLock);
  Descriptor *file = nullptr;
  if (service.firstFreeSpare) {
    file = &descriptorAt(service.firstFreeSpare);
    service.firstFreeSpare = file->handle;
  } else if (service.sparesUsed < service.spareCount) {
    file = &descriptorAt(firstSpare() + service.sparesUsed);
    zeroBytes(file, sizeof *file);
    fenceDevice();
    ++service.sparesUsed;
  }
  service.sparesOpen += file != nullptr;
  return file;
}

} // namespace

[[gnu::noinline]] Descriptor &guardianOf(const Descriptor &file) {
  uint32_t number = numberOf(file);
  uint32_t ordinary = fileService().descriptorCount;
  return descriptorAt(number < ordinary
                          ? number
                          : ordinary + (number - ordinary) % abi::Borrowers);
}

[[gnu::noinline]] uint32_t endOfDescriptors() {
  return hasBorrowers() ? firstSpare() + shared(fileService().sparesUsed)
                        : fileService().descriptorCount;
}

Descriptor *takeDescriptor() {
  // While spare ones are in use, a search of the others is long and likely to
  // fail.
  if (hasBorrowers() && shared(fileService().sparesOpen))
    if (Descriptor *spare = takeSpare())
      return spare;
  Descriptor *end = &descriptorAt(fileService().descriptorCount);
  for (Descriptor *file = &descriptorAt(0); file != end; ++file)
    if (tryLock(file->taken))
      return file;
  return hasBorrowers() ? takeSpare() : nullptr;
}

[[gnu::noinline]] void freeDescriptor(Descriptor &file) {
  if (!isSpare(file)) {
    unlock(file.taken);
    return;
  }
  abi::FileServiceBlock &service = fileService();
  LockGuard guard(service.spareLock);
  file.handle = static_cast<int32_t>(service.firstFreeSpare);
  service.firstFreeSpare = numberOf(file);
  --service.sparesOpen;
}

} // namespace warpstack::device
