#include "calc.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

struct Parser {
  const char *next;
  double x;
  jmp_buf onMistake;
};

static int take(struct Parser *parser, char symbol) {
  while (*parser->next == ' ')
    parser->next++;
  if (*parser->next != symbol)
    return 0;
  parser->next++;
  return 1;
}

static double sum(struct Parser *parser);

static double factor(struct Parser *parser) {
  if (take(parser, 'x'))
    return parser->x;
  if (take(parser, '(')) {
    double inner = sum(parser);
    if (!take(parser, ')'))
      longjmp(parser->onMistake, 1);
    return inner;
  }
  char *end;
  double number = strtod(parser->next, &end);
  if (end == parser->next)
    longjmp(parser->onMistake, 1);
  parser->next = end;
  return number;
}

static double product(struct Parser *parser) {
  double value = factor(parser);
  while (take(parser, '*'))
    value *= factor(parser);
  return value;
}

static double sum(struct Parser *parser) {
  double value = product(parser);
  while (take(parser, '+'))
    value += product(parser);
  return value;
}

static int parses(struct Parser *parser, double *value) {
  if (setjmp(parser->onMistake))
    return 0;
  *value = sum(parser);
  return take(parser, '\0');
}

int calcEvaluate(const char *formula, double x, double *value) {
  struct Parser parser = {.next = formula, .x = x};
  return parses(&parser, value) ? 0 : (int)(parser.next - formula) + 1;
}

const char *calcUser(void) { return getlogin(); }
