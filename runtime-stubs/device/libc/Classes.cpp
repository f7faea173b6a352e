// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the Itanium C++ ABI leaves to a library: the kinds of type_info, and
// dynamic_cast.
#include "runtime-stubs/device/libc/Names.h"

#include <stddef.h>

namespace warpstack::device {

/// Only the address of one is used, to tell which kind a type_info is.
struct Kind {
  const void *words[3];
  bool describes(const void *table) const { return table == &words[2]; }
};

struct TypeInfo;
struct Base {
  const TypeInfo *type;
  /// The offset, or that of the offset in the virtual table, and the flags.
  long placeAndFlags;
  enum : long { IsVirtual = 1, IsPublic = 2, FlagBits = 8 };
};

struct TypeInfo {
  const void *table;
  const char *name;
  union {
    const TypeInfo *onlyBase;
    unsigned flagsAndCount[2];
  };
};

} // namespace warpstack::device

using namespace warpstack::device;

#define WARPSTACK_KIND(name)                                                   \
  extern const Kind WARPSTACK_DEFINES(_ZTVN10__cxxabiv1##name##_type_infoE) = {}

extern "C" {
WARPSTACK_KIND(17__class);
WARPSTACK_KIND(20__si_class);
WARPSTACK_KIND(21__vmi_class);
WARPSTACK_KIND(16__enum);
WARPSTACK_KIND(19__pointer);
WARPSTACK_KIND(20__function);
WARPSTACK_KIND(29__pointer_to_member);
}

namespace {

struct Part {
  const TypeInfo *type;
  const char *address;
  bool operator==(const Part &) const = default;
};

/// Gives each base of the part, and whether it is public.
template <typename Visit>
void forEachBase(Part part, Visit visit) {
  const TypeInfo &type = *part.type;
  if (WARPSTACK_LIBC(_ZTVN10__cxxabiv120__si_class_type_infoE)
          .describes(type.table))
    return visit(Part{type.onlyBase, part.address}, true);
  if (!WARPSTACK_LIBC(_ZTVN10__cxxabiv121__vmi_class_type_infoE)
           .describes(type.table))
    return;
  const auto *bases = reinterpret_cast<const Base *>(&type + 1);
  for (const Base *base = bases; base < bases + type.flagsAndCount[1]; ++base) {
    long offset = base->placeAndFlags >> Base::FlagBits;
    if (base->placeAndFlags & Base::IsVirtual)
      offset = *reinterpret_cast<const long *>(
          *reinterpret_cast<const char *const *>(part.address) + offset);
    visit(Part{base->type, part.address + offset},
          base->placeAndFlags & Base::IsPublic);
  }
}

bool hasPublicBase(Part whole, Part wanted) {
  bool found = whole == wanted;
  forEachBase(whole, [&](Part base, bool isPublic) {
    found = found || (isPublic && hasPublicBase(base, wanted));
  });
  return found;
}

/// The parts of one type, or those of them that have `inner` as a public base.
struct Search {
  void visit(Part part) {
    if (part.type != type)
      return forEachBase(part, [&](Part base, bool) { visit(base); });
    if (inner && !hasPublicBase(part, *inner))
      return;
    isAmbiguous |= found && found != part.address;
    found = part.address;
  }

  const TypeInfo *type;
  const Part *inner;
  const char *found = nullptr;
  bool isAmbiguous = false;
};

} // namespace

extern "C" const void *WARPSTACK_DEFINES(__dynamic_cast)(const char *address,
                                                         const TypeInfo *from,
                                                         const TypeInfo *to,
                                                         ptrdiff_t) {
  const char *table = *reinterpret_cast<const char *const *>(address);
  Part source = {from, address};
  Part whole = {reinterpret_cast<const TypeInfo *const *>(table)[-1],
                address + reinterpret_cast<const ptrdiff_t *>(table)[-2]};
  Search down = {to, &source}, across = {to, nullptr};
  down.visit(whole);
  if (down.found && !down.isAmbiguous)
    return down.found;
  across.visit(whole);
  return across.found && !across.isAmbiguous && hasPublicBase(whole, source) &&
                 hasPublicBase(whole, {to, across.found})
             ? across.found
             : nullptr;
}
