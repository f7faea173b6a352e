// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What tells ROCm's device libraries the processor. See RocmLibraries.cmake.
__attribute__((address_space(4), visibility("protected")))
const int __oclc_ISA_version = NUMBER;
