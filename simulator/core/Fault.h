// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace gpusim {

enum class FaultKind {
  IllegalInstruction,
  IllegalAddress,
  MisalignedAddress,
  WrongAddressSpace,
  InvalidCall,
  StackOverflow,
  Deadlock,
  Assertion,
  Trap,
};

/// Something that ends a kernel. It is thrown where it is found; the warp that
/// was running adds the instruction and the thread to the message.
class Fault : public std::runtime_error {
public:
  Fault(FaultKind kind, unsigned lane, const std::string &message,
        uint64_t address = 0)
      : std::runtime_error(message), kind(kind), lane(lane), address(address) {}

  FaultKind kind;
  unsigned lane;
  /// Of the access that was refused, if the driver reports it.
  uint64_t address;
};

} // namespace gpusim
