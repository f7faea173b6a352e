! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! STOP in a region gives the host's words and status, after what was printed.
!
! RUN: %fc -O2 %s -o %t
! RUN: for words in "" "a" "a a" "a a a" "a a a a" "a a a a a"; do \
! RUN:   %run -- %t $words 2>&1 && echo status 0 || echo status $?; done > %t.out
! RUN: FileCheck %s --implicit-check-not=libgomp: --implicit-check-not=survived < %t.out

! CHECK-DAG: before
! CHECK-DAG: {{^}}STOP 3{{$}}
! CHECK: status 3
! CHECK: {{^}}STOP no more{{$}}
! CHECK: status 0
! CHECK: ERROR STOP 5
! CHECK: status 5
! CHECK: ERROR STOP bad input
! CHECK: status 1
! CHECK-NOT: STOP
! CHECK: status 0
! CHECK: status 9
program stops
  implicit none
  integer :: way, i
  character(20) :: text = 'no more than this'
  way = command_argument_count()
  print '(a)', 'before'
  !$omp target parallel do
  do i = 1, 8
    if (i /= 6) cycle
    if (way == 0) stop 3
    if (way == 1) stop text(1:7)
    if (way == 2) error stop 5
    if (way == 3) error stop 'bad input'
    if (way == 4) stop
    call exit(9)
  end do
  print '(a)', 'survived'
end program
