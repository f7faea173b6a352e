! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! Flang lets all lanes of a warp into `critical` at once.
!
! RUN: %flang -O2 %s -o %t && %passes-on-device %t

program critical
  implicit none
  integer :: i, total
  total = 0
  !$omp target teams distribute parallel do map(total) num_teams(2)
  do i = 1, 300
    !$omp critical
    total = total + 1
    !$omp end critical
  end do
  if (total /= 300) error stop "an update was lost"
  print '(a)', "ok"
end program
