// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace gpusim {

/// What a multiprocessor has, or what a block takes of it.
struct Resources {
  unsigned blocks;
  unsigned warps; ///< At most 64.
  unsigned registers;
  uint64_t sharedBytes;

  /// How many blocks that each take `need` fit.
  unsigned fit(const Resources &need) const;
  bool operator==(const Resources &) const = default;
};

struct Placement {
  unsigned multiprocessor;
  /// One bit for each of the multiprocessor's warp slots that the block holds.
  uint64_t warpSlots;
};

/// Decides which blocks, of all running kernels, a device has room for.
class Residency {
public:
  Residency(unsigned multiprocessors, const Resources &each)
      : processors(multiprocessors, {each, 0}) {}

  std::optional<Placement> claim(const Resources &need);
  void release(const Placement &placement, const Resources &need);
  unsigned multiprocessors() const { return processors.size(); }

private:
  struct Multiprocessor {
    Resources free;
    uint64_t usedSlots;
  };

  std::optional<Placement> claimOn(unsigned multiprocessor,
                                   const Resources &need);

  std::vector<Multiprocessor> processors;
  unsigned next = 0;
  /// What last found no room, and the only places that may have some by now.
  std::optional<Resources> refused;
  std::vector<unsigned> vacated;
};

} // namespace gpusim
