CFLAGS = -O2 -g

libcalc.a: calc.o
	$(AR) rcs $@ $^
