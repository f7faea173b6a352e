// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One thread's use of a port. Its holder waits only for the host, so a port is
// always freed.
#pragma once

#include "runtime-stubs/device/files/Lock.h"

namespace warpstack::device::host {

class Port {
public:
  [[gnu::always_inline]] Port() : service(fileService()), number(take()) {}
  /// Another if one is wanted and free, since a holder must not wait. Otherwise
  /// the same.
  [[gnu::always_inline]] Port(const Port &held, bool isWanted)
      : service(held.service),
        number(isWanted ? tryToTake() : service.portCount),
        hasLock(number != service.portCount) {
    if (!hasLock)
      number = held.number;
  }
  Port(const Port &) = delete;
  [[gnu::always_inline]] ~Port() {
    if (hasLock)
      unlock(service.portLocks[number]);
  }

  [[gnu::always_inline]] bool isOwn() const { return hasLock; }

  /// With one that was made from this.
  [[gnu::always_inline]] void swap(Port &other) noexcept {
    uint32_t mine = number;
    number = other.number;
    other.number = mine;
  }

  [[gnu::always_inline]] char *data() const {
    return at<char>(service.portData) + number * service.portBytes;
  }

  /// One round trip. What goes with it is in the data.
  [[gnu::always_inline]] int64_t ask(const abi::FileRequest &request) {
    send(request);
    return awaitAnswer();
  }

  [[gnu::always_inline]] void send(const abi::FileRequest &request) {
    uint32_t ticket = ++service.portAsked[number];
    words().request = request;
    fenceSystem();
    shared(words().asked) = ticket;
    fenceSystem();
  }

  [[gnu::always_inline]] int64_t awaitAnswer() {
    abi::FilePort &port = words();
    uint32_t ticket = service.portAsked[number];
    for (Backoff backoff; pollWord(&port.answered) != ticket; backoff.wait())
      if (shared(at<abi::FileMailbox>(service.mailbox)->stopped))
        return -abi::InputOutput;
    fenceSystem();
    return shared(port.result);
  }

private:
  [[gnu::always_inline]] abi::FilePort &words() const {
    return at<abi::FilePort>(service.ports)[number];
  }

  /// Gives the count of ports if none is free.
  [[gnu::always_inline]] uint32_t tryToTake() const {
    uint32_t port = 0;
    while (port < service.portCount && !tryLock(service.portLocks[port]))
      ++port;
    return port;
  }

  [[gnu::always_inline]] uint32_t take() const {
    for (Backoff backoff;; backoff.wait())
      if (uint32_t port = tryToTake(); port != service.portCount)
        return port;
  }

  abi::FileServiceBlock &service;
  uint32_t number;
  bool hasLock = true;
};

} // namespace warpstack::device::host
