AM_CFLAGS = $(OPENMP_CFLAGS)
bin_PROGRAMS = pascal
pascal_SOURCES = ../openmp/pascal.c
