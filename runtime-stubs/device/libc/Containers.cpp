// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What libstdc++'s lists, hash tables and strings leave to the library.
#include "runtime-stubs/device/libc/Names.h"

#include <stddef.h>
#include <stdint.h>

namespace warpstack::device {

struct Link {
  Link *next, *previous;
};

struct RehashPolicy {
  float mostLoad;
  /// The most items that the buckets may have.
  size_t threshold;
};

struct Rehash {
  bool isNeeded;
  size_t buckets;
};

} // namespace warpstack::device

using namespace warpstack::device;

namespace {

void join(Link *first, Link *second) {
  first->next = second;
  second->previous = first;
}

/// Gives the head of a list the items of the one that `from` is a copy of.
void adopt(Link &head, Link from, const Link &oldHead) {
  bool isEmpty = from.next == &oldHead;
  join(&head, isEmpty ? &head : from.next);
  join(isEmpty ? &head : from.previous, &head);
}

bool isPrime(size_t number) {
  for (size_t factor = 2; factor * factor <= number; ++factor)
    if (number % factor == 0)
      return false;
  return true;
}

size_t chooseBuckets(RehashPolicy &policy, size_t least) {
  // A table with one bucket keeps it within itself.
  if (least == 0)
    return 1;
  size_t buckets = least < 2 ? 2 : least;
  while (!isPrime(buckets))
    ++buckets;
  policy.threshold = static_cast<double>(buckets) * policy.mostLoad;
  return buckets;
}

uint64_t littleEndian(const unsigned char *bytes, size_t count) {
  uint64_t word = 0;
  while (count)
    word = word << 8 | bytes[--count];
  return word;
}

} // namespace

extern "C" {

void WARPSTACK_DEFINES(_ZNSt8__detail15_List_node_base7_M_hookEPS0_)(
    Link *link, Link *before) {
  join(before->previous, link);
  join(link, before);
}
void WARPSTACK_DEFINES(_ZNSt8__detail15_List_node_base9_M_unhookEv)(
    Link *link) {
  join(link->previous, link->next);
}
void WARPSTACK_DEFINES(_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_)(
    Link *before, Link *first, Link *end) {
  if (before == end)
    return;
  Link *last = end->previous;
  join(first->previous, end);
  join(before->previous, first);
  join(last, before);
}
void WARPSTACK_DEFINES(_ZNSt8__detail15_List_node_base10_M_reverseEv)(
    Link *head) {
  Link *link = head;
  do {
    *link = {link->previous, link->next};
    link = link->next;
  } while (link != head);
}
void WARPSTACK_DEFINES(_ZNSt8__detail15_List_node_base4swapERS0_S1_)(
    Link &left, Link &right) {
  Link ofLeft = left;
  adopt(left, right, right);
  adopt(right, ofLeft, left);
}

size_t WARPSTACK_DEFINES(_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm)(
    RehashPolicy &policy, size_t least) {
  return chooseBuckets(policy, least);
}
Rehash
WARPSTACK_DEFINES(_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm)(
    RehashPolicy &policy, size_t buckets, size_t items, size_t added) {
  constexpr size_t FirstItems = 11;
  items += added;
  if (items <= policy.threshold)
    return {};
  size_t needed =
      static_cast<double>(policy.threshold || items > FirstItems ? items
                                                                 : FirstItems) /
      policy.mostLoad;
  if (needed >= buckets)
    return {true, chooseBuckets(policy, needed < 2 * buckets ? 2 * buckets
                                                             : needed + 1)};
  policy.threshold = static_cast<double>(buckets) * policy.mostLoad;
  return {};
}

/// MurmurHash64A, as on the host.
size_t WARPSTACK_DEFINES(_ZSt11_Hash_bytesPKvmm)(const unsigned char *bytes,
                                                 size_t count, size_t seed) {
  constexpr uint64_t Factor = 0xc6a4a7935bd1e995;
  auto fold = [](uint64_t word) { return word ^ word >> 47; };
  uint64_t hash = seed ^ count * Factor;
  for (; count >= 8; count -= 8, bytes += 8)
    hash = (hash ^ fold(littleEndian(bytes, 8) * Factor) * Factor) * Factor;
  if (count)
    hash = (hash ^ littleEndian(bytes, count)) * Factor;
  return fold(fold(hash) * Factor);
}

// std::allocator<char> has no state.
void WARPSTACK_DEFINES(_ZNSaIcEC1Ev)(void *) {}
void WARPSTACK_DEFINES(_ZNSaIcEC2Ev)(void *) {}
void WARPSTACK_DEFINES(_ZNSaIcEC1ERKS_)(void *, const void *) {}
void WARPSTACK_DEFINES(_ZNSaIcEC2ERKS_)(void *, const void *) {}
void WARPSTACK_DEFINES(_ZNSaIcED1Ev)(void *) {}
void WARPSTACK_DEFINES(_ZNSaIcED2Ev)(void *) {}

} // extern "C"
