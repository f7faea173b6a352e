! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! MAXLOC and MINLOC of one row of characters are given DIM.
!
! RUN: %fc -O2 %s -o %t && %passes-on-device %t
! FAULT: other arguments or another result|gpusim|STOP|Internal Error

program locations
  implicit none
  character(3) :: words(5)
  logical :: mask(5), all_count
  integer :: places(8)
  words = ['abc', 'zzz', 'aaa', 'zzz', 'def']
  mask = [.true., .false., .false., .false., .true.]
  all_count = command_argument_count() == 0
  !$omp target map(from: places)
  places(1) = maxloc(words, 1)
  places(2) = minloc(words, dim=1)
  places(3) = maxloc(words, 1, back=.true.)
  places(4) = maxloc(words, 1, mask)
  places(5) = minloc(words, dim=1, mask=mask)
  places(6) = minloc(words, 1, all_count)
  places(7) = findloc(words, 'def', 1)
  places(8) = maxloc(words, 1, .not. all_count)
  !$omp end target
  if (any(places /= [2, 3, 4, 5, 1, 3, 5, 0])) then
    print *, places
    stop 1
  end if
  print '(a)', 'ok'
end program
