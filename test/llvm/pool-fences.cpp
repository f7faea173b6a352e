// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each of the pool's fences is in its place.
//
// RUN: %clangxx --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -std=c++20 \
// RUN:   -ffreestanding -I %source -S -emit-llvm -O0 -Dalways_inline=noinline %s -o %t.ll
// RUN: for part in TAKE CLAIM ASK GIVE; do FileCheck %s --check-prefix=$part < %t.ll \
// RUN:   || exit; done
#include "runtime-stubs/device/growth/Pool.h"

// TAKE-LABEL: define {{.*}}Pool4take
// TAKE: loadFresh
// TAKE-NOT: {{^}}}
// TAKE: fenceDevice
// TAKE-NOT: {{^}}}
// TAKE: Pool4find
//
// CLAIM-LABEL: define {{.*}}Pool5claim
// CLAIM: fetchAndOr
// CLAIM-NOT: {{^}}}
// CLAIM: fenceDevice
//
// ASK-LABEL: define {{.*}}Pool12askForRegion
// ASK-NOT: {{^}}}
// ASK: fenceSystem
// ASK-NOT: {{^}}}
// ASK: fenceDevice
// ASK-NOT: {{^}}}
// ASK: Pool5raise
//
// GIVE-LABEL: define {{.*}}Pool8giveBack
// GIVE-NOT: {{^}}}
// GIVE: fenceDevice
// GIVE-NOT: {{^}}}
// GIVE: Pool5clear
void use(warpstack::device::Pool pool) { pool.giveBack(pool.take(1), 1); }
