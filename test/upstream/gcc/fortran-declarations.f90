! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
! The front end's calls of these intrinsics differ from their definitions.
!
! RUN: %fc -O0 %s -o %t && %passes-on-device %t
! FAULT: other arguments or another result

program declarations
  implicit none
  character(3) :: words(4), turned(4), shifted(4), packed(2), grid(2, 2)
  real :: left(2, 2), product(2, 2)
  integer :: place(1)
  words = ['abc', 'zzz', 'def', 'aaa']
  left = reshape([1, 2, 3, 4], [2, 2])
  !$omp target map(from: turned, shifted, packed, grid, product, place)
  turned = cshift(words, 1)
  shifted = eoshift(words, -1, '---')
  packed = pack(words, words > 'b')
  grid = spread(words(1:2), 1, 2)
  place = maxloc(words)
  product = matmul(left, left)
  !$omp end target
  if (any(turned /= ['zzz', 'def', 'aaa', 'abc'])) stop 1
  if (any(shifted /= ['---', 'abc', 'zzz', 'def'])) stop 2
  if (any(packed /= ['zzz', 'def'])) stop 3
  if (any(grid(:, 2) /= 'zzz') .or. place(1) /= 2) stop 4
  if (any(product /= reshape([7, 10, 15, 22], [2, 2]))) stop 5
  print '(a)', 'ok'
end program
