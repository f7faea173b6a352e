// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A Python extension whose one function sieves on the device.
#include <Python.h>

static PyObject *countBelow(PyObject *module, PyObject *argument) {
  (void)module;
  long limit = PyLong_AsLong(argument), count = 0;
  if (limit < 2)
    return PyErr_Occurred() ? NULL : PyLong_FromLong(0);
#pragma omp target map(count)
  {
    char composite[limit];
    memset(composite, 0, limit);
    for (long n = 2; n < limit; n++) {
      if (composite[n])
        continue;
      count++;
      for (long multiple = n * n; multiple < limit; multiple += n)
        composite[multiple] = 1;
    }
  }
  return PyLong_FromLong(count);
}

static PyMethodDef methods[] = {{"count_below", countBelow, METH_O, NULL}, {0}};
static PyModuleDef primes = {PyModuleDef_HEAD_INIT, .m_name = "primes",
                             .m_methods = methods};

PyMODINIT_FUNC PyInit_primes(void) { return PyModule_Create(&primes); }
