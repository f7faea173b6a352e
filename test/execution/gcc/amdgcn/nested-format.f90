! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! libgfortran parses a format by recursion, with a frame for each level of
! parentheses and no check.
!
! RUN: %fc -O2 %s -o %t && %run -- %t | grep -x 42
! RUN: %fails %run --stack-size 32K -- %t 2>&1 | FileCheck %s
! CHECK: warpstack: stack overflow in kernel
! CHECK-NEXT: in function {{.*}}checkRoomForLevels
program nested
  implicit none
  integer, parameter :: depth = 80
  character(2 * depth + 2) :: format
  character(2) :: text
  format = repeat('(', depth) // 'I2' // repeat(')', depth)
  !$omp target map(to: format) map(from: text)
  write (text, format) 42
  !$omp end target
  print '(A)', text
end program
