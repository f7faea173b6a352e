// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The amdgcn rows of the compatibility table in docs/ABI.md, and the entry's
// own refusals.
//
// RUN: %stock-cc -O2 %s -o %t.untagged %with-adapter -lwarpstack-gomp-gcn
// RUN: %passes-on-device %t.untagged
// RUN: %expect-stats %t.untagged.json 'stack_allocations == 0'
//
// With abi=1 the checks need no runtime.
// RUN: %stock-cc -O2 %s -o %t.checked %with-plugin \
// RUN:   -foffload-options=-fplugin-arg-warpstack-abi=1
// RUN: env GCN_STACK_SIZE=131072 %passes-on-device %t.checked
// RUN: %fails env GCN_STACK_SIZE=131072 %run -- %t.checked 200000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALONE
// ALONE: warpstack: stack overflow in function work
// ALONE-NEXT: {{-mstack-size|GCN_STACK_SIZE}}
//
// RUN: %stock-cc -O2 %s -o %t.alone %with-plugin -foffload-options=-Wl,--wrap=write \
// RUN:   -foffload-options=-Wl,%gcc-files/amdgcn-amdhsa/%built-for/libwarpstack-device.a
// RUN: %fails env SAY_LOADED=1 %run -- %t.alone 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RUNTIME --implicit-check-not=loaded
// RUNTIME: warpstack: this image needs a warpstack runtime for entry ABI version 2
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: python3 %S/Inputs/change_tag.py %t %t.later 4 03
// RUN: %fails %run -- %t.later 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: it has entry ABI version 3, and this runtime knows versions up to 2
//
// A tag that claims no reserved bytes, and so misleads the runtime.
// RUN: python3 %S/Inputs/change_tag.py %t %t.changed 32 00000000
// RUN: %fails %run --stack-size 1K -- %t.changed 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL: in function entry
// SMALL-NEXT: at least {{[4-6][0-9][0-9][0-9][0-9]}} bytes needed, 1024 available

#define BYTES 20000
#include "../Inputs/sized-arrays.c"
