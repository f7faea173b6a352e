// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/recursion/Activation.h"

#include "entry-abi/Entry.h"
#include "gcc-plugin/nvptx/Layout.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

constexpr std::string_view Predicate = ".pred";

uint64_t sizeOf(std::string_view type) {
  if (type == Predicate)
    return 1;
  std::string_view bits = type.substr(type.find_last_not_of("0123456789") + 1);
  return toInteger(bits).value() / 8 * (type.starts_with(".v2") ? 2 : 1);
}

} // namespace

uint64_t Activation::Slot::bytes() const {
  return perLane ? valueBytes * WarpSize : valueBytes;
}

void Activation::add(const Statement &declaration, bool perLane) {
  std::string type = declaration.opcode.substr(std::string_view(".reg").size());
  Slot slot = {declaration.operands[0], type, sizeOf(type), perLane};
  slots.insert(std::ranges::upper_bound(slots, slot.valueBytes, std::greater(),
                                        &Slot::valueBytes),
               slot);
}

uint64_t Activation::bytes() const {
  uint64_t total = 0;
  for (const Slot &slot : slots)
    total += slot.bytes();
  return (total + abi::StackAlignment - 1) & -abi::StackAlignment;
}

void Activation::transfer(Statements &code, uint64_t offset, const char *value,
                          const char *predicate) const {
  for (const Slot &slot : slots) {
    if (slot.perLane)
      append(code, R"(
	mov.u32 %ws_index, %laneid;
	mad.wide.u32 %ws_address, %ws_index, <bytes>, %stack;
)",
             {{"bytes", slot.valueBytes}});
    append(code, slot.type == Predicate ? predicate : value,
           {{"type", slot.type},
            {"name", slot.name},
            {"base", slot.perLane ? "%ws_address" : "%stack"},
            {"offset", offset}});
    offset += slot.bytes();
  }
}

void Activation::save(Statements &code, uint64_t offset) const {
  transfer(code, offset, "\tst<type> [<base>+<offset>], <name>;\n", R"(
	selp.u32 %ws_index, 1, 0, <name>;
	st.u8 [<base>+<offset>], %ws_index;
)");
}

void Activation::restore(Statements &code, uint64_t offset) const {
  transfer(code, offset, "\tld<type> <name>, [<base>+<offset>];\n", R"(
	ld.u8 %ws_index, [<base>+<offset>];
	setp.ne.u32 <name>, %ws_index, 0;
)");
}

} // namespace warpstack::gcc::nvptx
