// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// DEFINE: %{with} = not %stock-cc %s -o %t -foffload-options=-fplugin=%plugin
//
// RUN: %{with} -foffload-options=-fplugin-arg-warpstack-fast=1 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown option {{.*}}-fplugin-arg-warpstack-fast=1{{.*}}; the options are
//
// RUN: %{with} -foffload-options=-fplugin-arg-warpstack-abi=3 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABI
// RUN: %{with} -foffload-options=-fplugin-arg-warpstack-abi 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ABI
// ABI: error: {{.*}}-fplugin-arg-warpstack-abi{{.*}} must be 1 or 2
//
// RUN: not %gcc -fplugin=%plugin -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HOST
// HOST: error: warpstack: this plugin runs in the offload compiler for nvptx
//
// RUN: mkdir -p %t.d
// RUN: %gxx -shared -fPIC %S/Inputs/OtherVersion.cpp -o %t.d/other.so
// RUN: not %stock-cc %s -o %t -foffload-options=-fplugin=%t.d/other.so \
// RUN:   -foffload-options=-fplugin-arg-other-start=%plugin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VERSION
// VERSION: error: warpstack: this plugin was built for GCC {{.*}} and cannot run in GCC 99.1.0
//
// RUN: not %cc -DRECURSES=%if gcc-13+ %{twalk%} %else %{_reclaim_reent%} %s -o %t 2>&1 | FileCheck %s --check-prefix=LIBRARY
// LIBRARY: error: warpstack: cannot protect the stack of {{.*}}: it calls {{.*}}, and {{.*}} recurses with no check

#if __GNUC__ >= 13
#define ARGUMENTS(each) each, each
#else
#define ARGUMENTS(each) each
#endif

#pragma omp declare target
#ifdef RECURSES
__attribute__((weak)) void RECURSES(ARGUMENTS(void *));
#endif
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
#ifdef RECURSES
    RECURSES(ARGUMENTS(0));
#endif
  }
}
