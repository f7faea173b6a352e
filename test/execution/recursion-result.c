// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A parser's loop goes on with what a recursive call returns, and returns that
// same variable itself.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

static int priority(int symbol) {
  return symbol == '*' ? 2 : symbol == '+' ? 1 : 0;
}

/// Gives the first operator that it leaves to its caller.
static int evaluate(const char **text, int *value, int limit) {
  *value = *(*text)++ - '0';
  int symbol = **text;
  while (priority(symbol) > limit) {
    int right;
    ++*text;
    int next = evaluate(text, &right, priority(symbol));
    *value = symbol == '*' ? *value * right : *value + right;
    symbol = next;
  }
  return symbol;
}

static int parses(int id) {
  char formula[] = "1+2*3+4*5.........";
  const char *text = formula;
  int value;
  formula[0] += id % 8;
  return evaluate(&text, &value, 0) == '.' && value == 27 + id % 8;
}

MAIN_ON_THREADS(8, parses)
