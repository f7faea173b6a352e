! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Arrays keep their values and give their stack back, in every kind of scope.
! The only mallocs are the two ALLOCATEs and libgomp's, for its team. On
! amdgcn they are newlib's, which the simulator cannot count.
!
! From GCC 15 on, libgfortran's constructor allocates too.
! RUN: mkdir -p %t.d && cd %t.d
! RUN: for level in 0 1 2 3; do %fc -O$level %s -o %t && \
! RUN:   %passes-on-device --stack-size %if nvptx %{16K%} %else %{48K%} %t \
! RUN:   %if nvptx %{ && %expect-stats %t.json \
! RUN:     '3 <= device_mallocs <= 3 %if gcc-15+ %{ + 17 %}' %} \
! RUN:   || exit; done
module scopes
  implicit none
contains
  subroutine set(values, n, seed)
    !$omp declare target
    integer :: n, seed, values(n), k
    do k = 1, n
      values(k) = seed + k
    end do
  end subroutine

  ! Small enough to be inlined into its caller's loop.
  integer function inlined(n)
    !$omp declare target
    integer :: n, values(n)
    call set(values, n, 1)
    inlined = values(n)
  end function

  integer function in_loops(n)
    !$omp declare target
    integer :: n, outer(n), trip
    call set(outer, n, 5)
    in_loops = 0
    do trip = 1, 100
      block
        integer :: first(n + trip), second(trip)
        call set(first, n + trip, trip)
        call set(second, trip, 0)
        if (mod(trip, 3) == 0) cycle
        outer = outer(n:1:-1) + first(1:n)
        in_loops = in_loops + second(trip) + inlined(n)
        if (trip == 91) exit
      end block
    end do
    in_loops = in_loops + sum(outer)
  end function

  ! GCC puts the string on the stack itself, between the two arrays.
  integer function with_string(n)
    !$omp declare target
    integer :: n, before(n)
    character(len=n) :: text
    integer :: after(n)
    call set(before, n, 2)
    text = 'abc'
    call set(after, n, 3)
    with_string = before(n) + after(1)
    if (n == 7) return
    with_string = with_string + len_trim(text)
  end function

  integer function with_host(n)
    !$omp declare target
    integer :: n, values(n)
    call change(4)
    call change(n)
    with_host = values(n)
  contains
    subroutine change(seed)
      !$omp declare target
      integer :: seed
      call set(values, n, seed)
    end subroutine
  end function

  integer function with_team(n)
    !$omp declare target
    integer :: n, shared(n), own(n), k
    !$omp parallel do private(own) num_threads(2)
    do k = 1, n
      call set(own, n, k)
      shared(k) = own(k)
    end do
    with_team = sum(shared)
  end function

  recursive integer function recursing(n) result(total)
    !$omp declare target
    integer :: n, values(n)
    call set(values, n, n)
    total = 0
    if (n > 1) total = recursing(n - 1)
    total = total + sum(values)
  end function

  integer function with_heap(n)
    !$omp declare target
    integer :: n, values(n)
    integer, allocatable :: one(:), other(:)
    allocate(one(n), other(n))
    call set(values, n, 8)
    call set(one, n, 9)
    call move_alloc(one, other)
    with_heap = values(n) + other(n)
  end function

  subroutine compute(out, n)
    !$omp declare target
    integer :: out(6), n
    out(1) = in_loops(n)
    out(2) = with_string(n)
    out(3) = with_host(n)
    out(4) = with_team(n)
    out(5) = recursing(n / 4)
    out(6) = with_heap(n)
  end subroutine
end module

program array_lifetimes
  use scopes
  implicit none
  integer :: device(6), host(6), n
  n = 120 + command_argument_count()
  !$omp target map(from: device)
  call compute(device, n)
  !$omp end target
  call compute(host, n)
  if (any(device /= host)) error stop 1
  print '(a)', 'ok'
end program
