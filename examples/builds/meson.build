project('pascal', 'c')
executable('pascal', '../openmp/pascal.c')
