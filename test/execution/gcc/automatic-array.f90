! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Automatic arrays add no device malloc to those of libgomp's teams, with or
! without -fstack-arrays.
!
! RUN: mkdir -p %t.d && cd %t.d
! RUN: %if nvptx %{ %stock-fc -O2 -fstack-arrays %s -o %t.teams && \
! RUN:   %small-device %passes-on-device %t.teams %}
! RUN: for flags in -O0 -O2 '-O2 -fstack-arrays'; do %fc $flags %s -o %t && \
! RUN:   %small-device %passes-on-device %t %if nvptx %{ && %expect-stats \
! RUN:     %t.json teams=%t.teams.json 'device_mallocs == teams.device_mallocs' %} \
! RUN:   || exit; done
! RUN: %if nvptx %{ %stock-fc -O2 %s -o %t.heap && \
! RUN:   %small-device %passes-on-device %t.heap && %expect-stats %t.heap.json \
! RUN:     ours=%t.json 'device_mallocs == ours.device_mallocs + 2 * 256' %}
!
! RUN: not %small-device %run --stack-size 4K -- %t 2>&1 | FileCheck %s
! CHECK: warpstack: stack overflow in kernel
module physics
  implicit none
contains
  subroutine column(levels, id, total)
    !$omp declare target
    integer, value :: levels, id
    real(8), intent(out) :: total
    real(8) :: up(levels), down(levels)
    integer :: k
    do k = 1, levels
      up(k) = id + k - 1
    end do
    down = up(levels:1:-1)
    total = sum(up) + sum(down)
  end subroutine
end module

program automatic_array
  use physics
  implicit none
  integer, parameter :: columns = 256
  real(8) :: totals(columns)
  integer :: i, levels
  levels = 300 + command_argument_count()
  !$omp target teams distribute parallel do num_teams(4) map(from: totals)
  do i = 1, columns
    call column(levels, i, totals(i))
  end do
  do i = 1, columns
    if (totals(i) /= 2d0 * levels * i + levels * (levels - 1d0)) error stop 1
  end do
  print '(a)', 'ok'
end program
