// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"
#include "core/Counters.h"
#include "gcn/Wave.h"

namespace gpusim::gcn {

struct Address {
  enum Segment { Global, Group, Private };

  Segment segment;
  uint64_t offset;
  /// Where the wave's private memory starts, which is interleaved by lane.
  uint64_t scratch = 0;
};

/// The memory accesses of one instruction. Methods throw Fault.
class Access {
public:
  explicit Access(Wave &wave) : wave(wave) {}
  Access(const Access &) = delete;
  ~Access();

  void load(unsigned lane, const Address &address, void *data, unsigned size);
  void store(unsigned lane, const Address &address, const void *data,
             unsigned size);
  /// Checks an atomic operation. Only some can cross the bus to the host.
  Bytes locateAtomic(unsigned lane, const Address &address, unsigned size,
                     bool crossesBus);

private:
  template <typename Visitor>
  void forEachPiece(unsigned lane, const Address &address, unsigned size,
                    Visitor visit);
  Bytes locate(unsigned lane, const Address &address, unsigned size);
  [[noreturn]] void refuse(FaultKind kind, unsigned lane, uint64_t address,
                           unsigned size, std::string_view reason) const;

  Wave &wave;
  const char *verb = "";
  const Allocation *allocation = nullptr;
  /// One set for each word of the access, as private ones are far apart.
  std::array<SectorSet, 4> sectors;
  unsigned piece = 0;
};

} // namespace gpusim::gcn
