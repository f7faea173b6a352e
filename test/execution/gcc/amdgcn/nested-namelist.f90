! libgfortran writes a namelist by recursion, with a frame for each level of
! derived types and no check.
!
! RUN: (echo 'type t0; integer :: n = 42; end type'; for i in {1..40}; do \
! RUN:   echo "type t$i; type(t$((i - 1))) :: a; end type"; done) > %t.inc
! RUN: %fc -O2 -cpp -ffree-line-length-none -DTYPES='"%t.inc"' %s -o %t
! RUN: %run --stack-size 256K -- %t | grep '%%A%%N=42'
! RUN: %fails %run --stack-size 32K -- %t 2>&1 | FileCheck %s
! CHECK: warpstack: stack overflow in kernel
! CHECK-NEXT: in function {{.*}}checkRoomForLevels
program nested
  implicit none
#include TYPES
  type(t40) :: deep
  namelist /group/ deep
  !$omp target map(to: deep)
  write (*, nml=group)
  !$omp end target
end program
