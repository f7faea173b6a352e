! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! MATMUL on automatic arrays. Below -O1, and above 30 rows, it calls the library.
!
! RUN: mkdir -p %t.d && cd %t.d
! RUN: %fc -O0 %s -o %t && %passes-on-device %t
! RUN: %fc -O2 %s -o %t && %passes-on-device %t
module products
contains
  integer function checksum(n)
    !$omp declare target
    integer, value :: n
    integer :: whole(n, n), i, j
    real(8) :: a(n, n), v(n)
    forall (i = 1:n, j = 1:n) whole(i, j) = mod(i * j + i, 5)
    a = whole
    v = 2
    v = matmul(a, v)
    checksum = nint(v(n))
    if (n > 8) return
    whole = matmul(whole, whole)
    checksum = checksum + sum(whole) + nint(sum(matmul(a, transpose(a))))
  end function
end module

program main
  use omp_lib
  use products
  integer :: sizes(3) = [2, 5, 31], sums(3), i
  !$omp target parallel do map(from: sums)
  do i = 1, 3
    sums(i) = merge(-1, checksum(sizes(i)), omp_is_initial_device())
  end do
  do i = 1, 3
    if (sums(i) /= checksum(sizes(i))) error stop 'wrong sum'
  end do
  print '(a)', 'ok'
end program
