! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Which arrays leave the heap, and that they do so only on the device.
!
! RUN: mkdir -p %t.d && cd %t.d
! RUN: for flags in -O0 -O2 '-O2 -fcheck=all'; do \
! RUN:   %ptx %t %fc $flags %s > %t.ptx || exit; \
! RUN:   for part in AUTOMATIC TEMPORARY ALLOCATED KEPT; do \
! RUN:     FileCheck %s --check-prefix=$part < %t.ptx || exit; done; done
! RUN: %fc -O2 -S %s -o %t.host.s
! RUN: %stock-fc -O2 -S -foffload=disable %s -o %t.stock.s
! RUN: test $(grep -c 'call.*malloc' %t.host.s) = \
! RUN:   $(grep -c 'call.*malloc' %t.stock.s)

! AUTOMATIC-LABEL: DEF: automatic_
! AUTOMATIC-NOT: {{malloc|free}}
! AUTOMATIC: sub.u64 %stack, %stack,
! AUTOMATIC-NOT: {{malloc|free}}
! AUTOMATIC: {{^}}}
subroutine automatic(n, total)
  !$omp declare target
  integer :: n
  real :: total, first(n), second(n, 2)
  first = total
  second = total
  if (n == 3) return
  total = first(n / 2) + second(n / 3, 1)
end subroutine

! TEMPORARY-LABEL: DEF: temporary_
! TEMPORARY-NOT: {{malloc|free}}
! TEMPORARY: sub.u64 %stack, %stack,
! TEMPORARY-NOT: {{malloc|free}}
! TEMPORARY: {{^}}}
subroutine temporary(n, values)
  !$omp declare target
  integer :: n
  real :: values(n)
  values = values + values(n:1:-1)
end subroutine

! ALLOCATED-LABEL: DEF: allocated_
! ALLOCATED-NOT: sub.u64 %stack, %stack,
! ALLOCATED: call {{.*}}malloc
subroutine allocated(n, total)
  !$omp declare target
  integer :: n
  real :: total
  real, allocatable :: values(:)
  allocate(values(n))
  values = total
  total = values(n / 2)
end subroutine

! An assignment allocates this one, and it outlives the call.
! KEPT-LABEL: DEF: kept_
! KEPT-NOT: sub.u64 %stack, %stack,
! KEPT: call {{.*}}malloc
subroutine kept(n, values, copy)
  !$omp declare target
  integer :: n
  real :: values(n)
  real, allocatable :: copy(:)
  copy = values
end subroutine

program main
  real :: total
  !$omp target map(from: total)
  total = 1
  !$omp end target
end program
