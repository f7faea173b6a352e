// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Descriptor.h"

#include <algorithm>

namespace warpstack::gcc::gcn {
namespace {

constexpr uint64_t ScalarRegisters = 62;
/// As many again are accumulators, where there are such.
constexpr uint64_t VectorRegisters = 24;

constexpr Property Scalars = {".amdhsa_next_free_sgpr", ".sgpr_count:"};
constexpr Property Vectors = {".amdhsa_next_free_vgpr", ".vgpr_count:"};
/// Only where accumulators are the upper part of the vector registers.
constexpr Property FirstAccumulator = {".amdhsa_accum_offset"};
constexpr Property Accumulators = {{}, ".agpr_count:"};

/// One more than the highest that the body names, as in `v7` or `v[6:7]`.
uint64_t countVectors(const Function &kernel) {
  uint64_t count = 0;
  for (const Line &line : kernel.body)
    for (std::string_view text = line.text; !text.empty();) {
      size_t at = text.find('v');
      text.remove_prefix(at == text.npos ? text.size() : at + 1);
      std::string_view number = text;
      if (number.starts_with('['))
        number.remove_prefix(number.find_first_of(":]") + 1);
      number = number.substr(0, number.find_first_not_of("0123456789"));
      count = std::max<uint64_t>(count, toInteger(number).value_or(0) + 1);
    }
  return count;
}

/// From gfx10 on some releases declare twice the registers that a kernel uses,
/// though its workgroup must fit two SIMD units. And libgomp, which chooses the
/// threads by the metadata, takes every gfx11 to have four of the largest kind.
void fitTwoUnits(Function &kernel, std::string_view processor) {
  constexpr uint64_t Granule = 24, LibgompsRegisters = 1536;
  uint64_t used = std::max(
      std::min(countVectors(kernel), read(kernel, Vectors)), VectorRegisters);
  uint64_t counted = 2 * used;
  if (processor.starts_with("gfx11"))
    counted = (processor == "gfx1100" ? 4 : 6) *
              ((used + Granule - 1) / Granule * Granule);
  change(kernel, {Vectors.directive}, used);
  change(kernel, {{}, Vectors.key}, std::min(counted, LibgompsRegisters));
}

} // namespace

uint64_t read(const Function &kernel, Property property) {
  auto line = std::ranges::find(kernel.header, property.directive, &Line::word);
  if (line == kernel.header.end() || line->operands.empty())
    return 0;
  return toInteger(line->operands[0]).value_or(0);
}

void change(Function &kernel, Property property, uint64_t value) {
  for (Line &line : kernel.header)
    if (!line.word.empty() &&
        (line.word == property.directive || line.word == property.key))
      line.text = line.text.substr(0, line.text.find('.')) + line.word + " " +
                  std::to_string(value) + "\n";
}

void raise(Function &kernel, Property property, uint64_t least) {
  if (read(kernel, property) < least)
    change(kernel, property, least);
}

void allowCalls(Function &kernel, std::string_view processor) {
  raise(kernel, Scalars, ScalarRegisters);
  if (processor.starts_with("gfx1"))
    return fitTwoUnits(kernel, processor);
  uint64_t first = read(kernel, FirstAccumulator);
  if (!first)
    return raise(kernel, Vectors, VectorRegisters);
  uint64_t count = std::max(read(kernel, Vectors) - first, VectorRegisters);
  raise(kernel, FirstAccumulator, VectorRegisters);
  raise(kernel, Vectors, std::max(first, VectorRegisters) + count);
  change(kernel, Accumulators, count);
}

} // namespace warpstack::gcc::gcn
