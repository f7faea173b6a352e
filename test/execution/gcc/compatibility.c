// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each cell of the compatibility table in docs/ABI.md: it runs, or it fails
// before the kernel starts, whether or not the driver checks argument sizes.
//
// REQUIRES: nvptx
// DEFINE: %{abi1} = %with-plugin -foffload-options=-fplugin-arg-warpstack-abi=1
// RUN: %stock-cc -O2 %s -o %t.untagged-stock
// RUN: %stock-cc -O2 %s -o %t.untagged-ours %with-adapter
// RUN: %stock-cc -O2 %s -o %t.checked-stock %{abi1}
// RUN: %stock-cc -O2 %s -o %t.checked-ours %{abi1} %with-adapter
// RUN: %stock-cc -O2 %s -o %t.two-stock %with-plugin %with-archive
// RUN: %cc -O2 %s -o %t.two-ours
// RUN: for host in stock ours; do cp %t.two-$host %t.later-$host && \
// RUN:   python3 %S/Inputs/make_later.py %t.later-$host || exit; done
//
// DEFINE: %{runs} = for check in 1 0; do \
// DEFINE:   env GPUSIM_CHECK_ARGUMENTS=$check %passes-on-device $cell && \
// DEFINE:   %expect-stats $cell.json "stack_allocations == $pooled" || exit; done
// RUN: cell=%t.untagged-stock pooled=0; %{runs}
// RUN: cell=%t.untagged-ours pooled=1; %{runs}
// RUN: cell=%t.checked-stock pooled=0; %{runs}
// RUN: cell=%t.checked-ours pooled=1; %{runs}
// RUN: cell=%t.two-ours pooled=1; %{runs}
//
// DEFINE: %{refused} = for check in 1 0; do \
// DEFINE:   not env GPUSIM_CHECK_ARGUMENTS=$check %run --stats $cell.json \
// DEFINE:     -- $cell 2>&1 | FileCheck %s --check-prefix=$why && \
// DEFINE:   %expect-stats $cell.json 'launches == 0' || exit; done
// RUN: cell=%t.two-stock why=LINK; %{refused}
// RUN: cell=%t.later-stock why=LINK; %{refused}
// RUN: cell=%t.later-ours why=NEWER; %{refused}
// LINK: __warpstack_runtime_version
// NEWER: warpstack: cannot load kernel main$_omp_fn$0: it has entry ABI version 3, and this runtime knows versions up to 2
//
// With abi=1 the checks need no runtime, and ours can still size the stacks.
// RUN: not %run -- %t.checked-stock 200000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE: work{{.*}}stack overflow; {{.*}}WARPSTACK_STACK_SIZE
// RUN: %run --stack-size 256K -- %t.checked-ours 200000 | grep -x ok
// RUN: %run --stack-size 256K -- %t.untagged-ours 200000 | grep -x ok

#define BYTES 100000
#include "Inputs/sized-arrays.c"
