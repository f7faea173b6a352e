// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On GFX11, two bytes are loaded into the halves of one register.
//
// REQUIRES: amdgcn
// RUN: %to-gcn -mcpu=gfx1100 -O2 -S %s -o - | tr '\n\t' '  ' | FileCheck %s
// FAULT: excluded string found

// CHECK: halves:
// CHECK-NOT: {{_d16_hi_u8 v0, [^ ]* +s_waitcnt vmcnt\(1\)[^v]*v_[a-z0-9_]* v0\.l}}
void halves(unsigned char *first, unsigned char *second, unsigned short *out) {
  unsigned char low = *first, high = *second;
  out[0] = low >> 1;
  out[9] = high & 3;
}
