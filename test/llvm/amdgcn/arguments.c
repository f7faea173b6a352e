// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The tag counts a structure's bytes as the back end lays them out, and a link
// of bitcode runs the plugin.
//
// The installed linker reads only the bitcode of LLVM 19.
// RUN: %to-gcn -mcpu=gfx90a -O2 %if !clang-21+ %{ -flto %} -c %s -o %t.o
// RUN: %if !clang-21+ %{ %to-gcn -mcpu=gfx90a -flto %} %else %{ %link-gcn %} \
// RUN:   %t.o -o %t
// RUN: warpstack inspect --check %t
// RUN: warpstack inspect %t | FileCheck %s
// CHECK: arguments 4, 12 bytes, and 3 appended

#pragma pack(4)
struct Packed {
  double value;
  int index;
};

__attribute__((amdgpu_kernel, visibility("protected"))) void
kernel(int count, struct Packed packed) {
  volatile double array[count];
  array[packed.index] = packed.value;
}
