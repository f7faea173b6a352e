// A library that was written for a CPU: it evaluates formulas in x.
#pragma once

/// Gives 0 and sets *value, or gives the column of the formula's first mistake.
int calcEvaluate(const char *formula, double x, double *value);

/// Who is running the program.
const char *calcUser(void);
