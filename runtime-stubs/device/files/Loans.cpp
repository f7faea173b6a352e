// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Loans.h"

#include "runtime-stubs/device/files/HostStore.h"
#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device {
namespace {

using abi::FileOperation;

constexpr uint32_t Indicators = abi::StreamAtEnd | abi::StreamFailed;

abi::Loan &loanOf(const Descriptor &borrower) {
  abi::FileServiceBlock &service = fileService();
  return service.loans[numberOf(borrower) - service.descriptorCount];
}

/// Streams lie at equal distances in the host's heap, so all the bits count.
uint32_t borrowerFor(uint64_t key) {
  return fileService().descriptorCount +
         (key * 0x9e3779b97f4a7c15 >> 32) % abi::Borrowers;
}

} // namespace

[[gnu::noinline]] Descriptor *borrow(uint64_t stream, int32_t handle) {
  if (!hasBorrowers())
    return nullptr;
  Descriptor &file = descriptorAt(borrowerFor(stream + handle));
  lock(file.lock);
  abi::Loan &loan = loanOf(file);
  uint32_t turns =
      shared(at<abi::FileMailbox>(fileService().mailbox)->hostTurns);
  if (stream && loan.stream == stream && loan.hostTurns == turns &&
      file.store != abi::FileStore::None)
    return &file;

  int64_t found =
      host::ask(FileOperation::Borrow, handle, 0, static_cast<int64_t>(stream));
  if (found < 0) {
    unlock(file.lock);
    return nullptr;
  }
  file.store = abi::FileStore::Host;
  file.handle = static_cast<int32_t>(found);
  file.streamFlags = static_cast<uint16_t>(found >> 32);
  // The host refuses what the stream does not allow.
  file.openFlags = abi::OpenReadWrite;
  loan = {stream, turns, file.streamFlags};
  return &file;
}

[[gnu::noinline]] void giveBack(Descriptor &borrower) {
  abi::Loan &loan = loanOf(borrower);
  uint32_t now = borrower.streamFlags;
  uint32_t changed = (now ^ loan.streamFlags) & Indicators;
  auto unread = static_cast<uint32_t>(borrower.end - borrower.next);
  if (borrower.store != abi::FileStore::None && (changed || unread))
    host::ask({FileOperation::GiveBack, borrower.handle, changed & now,
               changed & ~now, 0, unread},
              at<char>(borrower.next), nullptr);
  loan.streamFlags = now;
  borrower.next = borrower.end = 0;
}

} // namespace warpstack::device
