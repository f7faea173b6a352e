// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/KernelDescriptor.h"

#include "core/Storage.h"

#include <algorithm>

namespace gpusim::gcn {

RegisterCounts KernelDescriptor::registers(const Processor &processor) const {
  constexpr unsigned rdnaScalars = 106;
  unsigned all =
      ((resources1 & 63) + 1) * (processor.isCdna() || lanes() == 32 ? 8 : 4);
  unsigned vectors =
      std::min(processor.isCdna() ? ((resources3 & 63) + 1) * 4 : 256, all);
  unsigned scalars = processor.isRdna()
                         ? rdnaScalars
                         : alignUp(((resources1 >> 6 & 15) + 1) * 8, 16);
  return {static_cast<uint16_t>(vectors),
          static_cast<uint16_t>(std::min(all - vectors, 256U)),
          static_cast<uint16_t>(scalars)};
}

unsigned KernelDescriptor::itemsThatFit(const Processor &processor) const {
  RegisterCounts counts = registers(processor);
  unsigned words = (counts.vectors + counts.accumulators) * lanes();
  // RDNA 3's larger file is handed out in blocks of this many.
  constexpr unsigned block = 24 * 32;
  if (processor.isRdna())
    words = alignUp(words, block);
  return computeUnits() * processor.simdsPerUnit() * lanes() *
         (processor.registerWords() / words);
}

const char *
KernelDescriptor::unsupportedRequest(const Processor &processor) const {
  constexpr unsigned segmentBuffer = 1 << 0;
  constexpr unsigned flatScratchInit = 1 << 5;
  if (lanes() == 32 && !processor.isRdna())
    return "waves of 32 lanes";
  if (computeUnits() == 2 && !processor.isRdna())
    return "a workgroup processor";
  if (preloadedWords() != 0 && !processor.isCdna())
    return "preloaded arguments";
  if (properties & (segmentBuffer | flatScratchInit) &&
      processor.hasArchitectedScratch())
    return "registers that locate the private segment";
  return nullptr;
}

} // namespace gpusim::gcn
