// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/DescriptorTable.h"

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/HostStore.h"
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

[[gnu::noinline]] bool hasAnnex() {
  abi::FileServiceBlock &service = fileService();
  if (!hasBorrowers() || shared(service.spares)) {
    fenceDevice();
    return true;
  }
  // Threads that ask at once all store the same.
  int64_t address = host::ask(
      {abi::FileOperation::MakeAnnex, 0, 0, 0, 0, 0, sizeof service.annex},
      nullptr, &service.annex);
  if (address < 0)
    return false;
  fenceDevice();
  shared(service.spares) = address;
  return true;
}

[[gnu::noinline]] Descriptor &guardianOf(const Descriptor &file) {
  if (!isSpare(file))
    return const_cast<Descriptor &>(file);
  return firstDescriptor()[fileService().descriptorCount +
                           (numberOf(file) - firstSpare()) % abi::Borrowers];
}

[[gnu::noinline]] char *workspaceOf(const Descriptor &file) {
  const abi::FileServiceBlock &service = fileService();
  uint64_t place = &guardianOf(file) - firstDescriptor();
  uint64_t table = service.annex.workspaces;
  if (place >= service.descriptorCount) {
    table = service.nearWorkspaces;
    place = place - service.descriptorCount + abi::NearDescriptors;
  } else if (place < abi::NearDescriptors && hasBorrowers()) {
    table = service.nearWorkspaces;
  }
  return at<char>(table) + place * abi::StreamWorkspaceBytes;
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
  for (uint32_t number = 0; number < fileService().descriptorCount; ++number) {
    if (number == abi::NearDescriptors && !hasAnnex())
      return nullptr;
    if (Descriptor &file = firstDescriptor()[number]; tryLock(file.taken))
      return &file;
  }
  return hasBorrowers() && fileService().spareCount ? takeSpare() : nullptr;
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
