// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The state in which a wave starts, which its kernel's descriptor chooses.
#include "gcn/Access.h"
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

std::array<uint32_t, 3> Wave::itemOf(unsigned lane) const {
  unsigned item = index * lanes + lane;
  auto [width, height, depth] = group.size;
  return {item % width, item / width % height, item / width / height};
}

void Wave::start() {
  const Launch &launch = dispatch.launch;
  scratch = dispatch.takeScratch();
  pc = launch.packet.kernelObject + launch.descriptor.entryOffset;
  // The code before that is for firmware that cannot preload.
  if (launch.descriptor.preloadedWords() != 0)
    pc += 256;
  mode = launch.descriptor.initialMode();
  startScalars();
  startVectors();
}

void Wave::startScalars() {
  const Launch &launch = dispatch.launch;
  const KernelDescriptor &descriptor = launch.descriptor;
  std::fill_n(scalars.begin(), Exec, static_cast<uint32_t>(poison));
  setPair(FlatScratch, poison);

  // Hardware gives all the same apertures, so a pointer that escapes reads the
  // wrong data without a word. Here they differ, which lets it be caught.
  auto aperture = [](uint64_t start, uint64_t serial) {
    return start | (1 + serial % 0xffff) << 32;
  };
  constexpr unsigned maxWaves = Processor::maxGroupSize / 32;
  setPair(GroupBase, aperture(groupAperture, group.serial));
  setPair(PrivateBase,
          aperture(privateAperture, group.serial * maxWaves + index));

  bool usesScratch = descriptor.resources2 & 1;
  if (usesScratch && processor.hasArchitectedScratch())
    setPair(FlatScratch, scratch.base);
  // Elsewhere a kernel gets the start of its queue's private memory, and must
  // add its wave's offset. Hardware keeps the two within one 4 GiB.
  bool hasOffset = usesScratch && !processor.hasArchitectedScratch();
  uint32_t offset =
      hasOffset ? static_cast<uint32_t>(scratch.base) / 2048 * 1024 : 0;
  uint64_t queueScratch = scratch.base - offset;

  // The descriptor's bits choose among these, which are then packed in order.
  constexpr uint64_t swizzled = uint64_t{1} << 63;
  const uint64_t pointers[] = {launch.packetAddress, launch.queueAddress,
                               launch.packet.arguments, launch.id,
                               queueScratch};
  unsigned next = 0;
  if (descriptor.properties & 1) {
    setPair(0, queueScratch | swizzled);
    next = 4;
  }
  for (unsigned bit = 1; bit <= std::size(pointers); ++bit) {
    if (descriptor.properties >> bit & 1) {
      setPair(next, pointers[bit - 1]);
      next += 2;
    }
  }
  if (descriptor.properties >> 6 & 1)
    scalars[next++] = alignUp(launch.packet.privateBytes, 4);
  preloadArguments(next);
  next = descriptor.resources2 >> 1 & 31;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (descriptor.resources2 >> (7 + axis) & 1)
      scalars[next++] = group.id[axis];
  if (descriptor.resources2 >> 10 & 1)
    scalars[next++] = unsigned{index == 0} << 31 | group.waves.size();
  if (hasOffset)
    scalars[next] = offset;
}

void Wave::preloadArguments(unsigned first) {
  constexpr unsigned userRegisters = 16;
  const Launch &launch = dispatch.launch;
  const KernelDescriptor &descriptor = launch.descriptor;
  for (unsigned word = 0;
       word < descriptor.preloadedWords() && first + word < userRegisters;
       ++word) {
    Addresses address{launch.packet.arguments +
                      4 * (descriptor.firstPreloadedWord() + word)};
    Access(*this, Access::ScalarLoad, address, 4, laneBit(0))
        .load(0, &scalars[first + word], true);
  }
}

void Wave::startVectors() {
  const Launch &launch = dispatch.launch;
  unsigned items = group.size[0] * group.size[1] * group.size[2];
  unsigned active = std::min(items - index * lanes, lanes);
  setPair(Exec, allLanes >> (maxLanes - active));
  makeRoom({.vectors = 3});

  unsigned axes = std::min((launch.descriptor.resources2 >> 11 & 3) + 1, 3U);
  bool packs = processor.packsItemNumbers();
  std::array<uint32_t, 3> item = itemOf(0);
  for (unsigned lane = 0; lane < active; ++lane) {
    vectors[0][lane] = item[0];
    for (unsigned axis = 1; axis < axes; ++axis) {
      if (packs)
        vectors[0][lane] |= item[axis] << 10 * axis;
      else
        vectors[axis][lane] = item[axis];
    }
    for (unsigned axis = 0; axis < 3 && ++item[axis] == group.size[axis];)
      item[axis++] = 0;
  }
}

} // namespace gpusim::gcn
