// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The adapter refuses a libgomp interface that it does not know.
//
// REQUIRES: nvptx
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %gcc -shared -fPIC %S/Inputs/later-plugin.c -o %t.later.so
// RUN: not env WARPSTACK_LIBGOMP_PLUGIN=%t.later.so %run -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLUGIN
// PLUGIN: warpstack: {{.*}}later.so has libgomp plugin interface version 99, and this adapter knows those up to
//
// RUN: %cc -O2 %s %S/Inputs/later-image.c -o %t.image \
// RUN:   -Wl,--wrap=GOMP_offload_register_ver
// RUN: not %run -- %t.image 2>&1 | FileCheck %s --check-prefix=IMAGE
// IMAGE: warpstack: the image has libgomp interface version {{[0-9]}}.2, which this adapter does not know
//
// RUN: not env WARPSTACK_LIBGOMP_PLUGIN=%t.missing %run -- %t 2>&1 \
// RUN:   | grep "warpstack: cannot load libgomp's nvptx plugin"
// RUN: not env WARPSTACK_LIBGOMP_PLUGIN=libgomp-plugin-nvptx.so.1 %run -- %t \
// RUN:   2>&1 | grep "is warpstack's adapter"
//
// A library path that leads to the stock plugin does not displace the adapter.
// RUN: env LD_LIBRARY_PATH=$(dirname $(%gcc -print-file-name=libgomp.so.1)) \
// RUN:   %passes-on-device %t

#include "check.h"

int main(void) {
  int good = 0;
#pragma omp target map(from : good)
  good = 1;
  EXPECT(good);
  puts("ok");
}
