// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Kernels get their entries after the optimizer has freed many functions.
// The setting makes malloc hand out the addresses of those again.
//
// REQUIRES: nvptx
// RUN: export GLIBC_TUNABLES=glibc.malloc.tcache_count=65535
// RUN: %to-ptx -O2 %s -o %t.ptx && \
// RUN:   echo $(grep -c '^.visible .entry' %t.ptx) entries | tee /dev/stderr \
// RUN:   | grep -x '40 entries'
// FAULT: \b[1-3]?[0-9] entries

#define DEFINE(n)                                                              \
  static int first##n(int x) { return x * x + n; }                             \
  static int second##n(int x) { return first##n(x) ^ first##n(x + 1); }        \
  __attribute__((nvptx_kernel)) void kernel##n(int *out) {                     \
    volatile char array[*out];                                                 \
    array[0] = second##n(*out);                                                \
  }
#define TEN(n)                                                                 \
  DEFINE(n##0)                                                                 \
  DEFINE(n##1)                                                                 \
  DEFINE(n##2)                                                                 \
  DEFINE(n##3)                                                                 \
  DEFINE(n##4) DEFINE(n##5) DEFINE(n##6) DEFINE(n##7) DEFINE(n##8) DEFINE(n##9)

TEN(1) TEN(2) TEN(3) TEN(4)
