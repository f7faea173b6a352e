! Heat diffuses through columns of air. Each column solves a tridiagonal system
! in automatic arrays, whose length is known only at run time.
module physics
  implicit none
contains
  ! One implicit step, with no flux through the top or the ground.
  subroutine diffuse(levels, rate, temperature)
    !$omp declare target
    integer, value :: levels
    real(8), value :: rate
    real(8), intent(inout) :: temperature(levels)
    real(8) :: diagonal(levels), right(levels)
    integer :: k

    diagonal = 1 + 2*rate
    diagonal(1) = 1 + rate
    diagonal(levels) = 1 + rate
    right = temperature
    do k = 2, levels
      diagonal(k) = diagonal(k) - rate*rate/diagonal(k - 1)
      right(k) = right(k) + rate*right(k - 1)/diagonal(k - 1)
    end do
    temperature(levels) = right(levels)/diagonal(levels)
    do k = levels - 1, 1, -1
      temperature(k) = (right(k) + rate*temperature(k + 1))/diagonal(k)
    end do
  end subroutine
end module

program column
  use physics
  implicit none
  integer, parameter :: columns = 64
  real(8), allocatable :: air(:, :)
  integer :: levels, c

  levels = 137
  allocate (air(levels, columns))
  air = 250
  air(1, :) = 387

  !$omp target teams distribute parallel do num_teams(8) map(tofrom: air)
  do c = 1, columns
    call diffuse(levels, 2d0, air(:, c))
  end do

  print '(a, f6.2, a, f6.2, a)', 'ground ', air(1, columns), ' K, mean ', &
    sum(air)/size(air), ' K'
end program
