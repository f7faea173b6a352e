// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What <stdlib.h> can do with no heap, for the LLVM plugin to link in.
#include <stddef.h>

namespace {

using Comparison = int (*)(const void *, const void *);

/// Heapsort takes no memory and no recursion, whatever the input.
struct Heap {
  char *at(size_t index) const { return items + index * itemBytes; }

  void swap(size_t left, size_t right) const {
    for (size_t byte = 0; byte < itemBytes; ++byte) {
      char kept = at(left)[byte];
      at(left)[byte] = at(right)[byte];
      at(right)[byte] = kept;
    }
  }

  void sink(size_t parent, size_t count) const {
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
      if (child + 1 < count && compare(at(child), at(child + 1)) < 0)
        ++child;
      if (compare(at(parent), at(child)) >= 0)
        return;
      swap(parent, child);
    }
  }

  char *items;
  size_t itemBytes;
  Comparison compare;
};

} // namespace

extern "C" {

int __warpstack_abs(int number) { return __builtin_abs(number); }
long __warpstack_labs(long number) { return __builtin_labs(number); }
long __warpstack_llabs(long number) { return __builtin_labs(number); }

struct Quotient {
  int whole, remainder;
};
struct LongQuotient {
  long whole, remainder;
};
Quotient __warpstack_div(int top, int bottom) {
  return {top / bottom, top % bottom};
}
LongQuotient __warpstack_ldiv(long top, long bottom) {
  return {top / bottom, top % bottom};
}
LongQuotient __warpstack_lldiv(long top, long bottom) {
  return __warpstack_ldiv(top, bottom);
}

double __warpstack_difftime(long later, long earlier) {
  return static_cast<double>(later) - static_cast<double>(earlier);
}

void __warpstack_abort() { __builtin_trap(); }

void __warpstack_qsort(void *items, size_t count, size_t itemBytes,
                       Comparison compare) {
  Heap heap = {static_cast<char *>(items), itemBytes, compare};
  for (size_t parent = count / 2; parent > 0; --parent)
    heap.sink(parent - 1, count);
  for (; count > 1; --count) {
    heap.swap(0, count - 1);
    heap.sink(0, count - 1);
  }
}

const void *__warpstack_bsearch(const void *key, const void *items,
                                size_t count, size_t itemBytes,
                                Comparison compare) {
  for (size_t first = 0; first < count;) {
    size_t middle = first + (count - first) / 2;
    const char *item = static_cast<const char *>(items) + middle * itemBytes;
    int order = compare(key, item);
    if (order == 0)
      return item;
    if (order < 0)
      count = middle;
    else
      first = middle + 1;
  }
  return nullptr;
}

} // extern "C"
