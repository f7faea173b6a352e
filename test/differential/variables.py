"""Makes programs whose every value OpenMP's optimizer can try to foresee.

They have no input. Small constants go through variables in memory, pointers to
those and pointers to the pointers, and steer loops, calls and parallel
regions. The optimizer first assumes that little of this runs, and must take
back each wrong guess.
"""
import random

NUMBERS = ["a", "b", "pair.first", "pair.second", "row[0]", "row[1]",
           "row[fuel & 1]", "(*heap)"]
POINTERS = ["p", "q"]
REGIONS = ["target", "target", "target teams num_teams(1)",
           "target parallel num_threads(1)"]
PARAMETERS = "uint32_t *number, uint32_t **pointer, uint32_t given, int depth"


class Generator:
    def __init__(self, name, seed):
        self.name = name
        self.random = random.Random(seed)
        self.has_regions = self.random.random() < 0.3
        self.has_recursion = self.random.random() < 0.2
        self.helpers = []
        # What the function that is being made can name.
        self.numbers, self.pointers, self.values = [], [], []
        self.is_helper = True

    def constant(self):
        return self.random.choice([0, 0, 1, 2, 3, 5, 9])

    def place(self):
        return self.random.choice(
            self.numbers + [f"(*{each})" for each in self.pointers])

    def operand(self):
        return self.random.choice([self.place(), self.place(), *self.values])

    def value(self):
        return self.random.choice([
            self.constant(), self.operand(), f"{self.operand()} + 1",
            f"{self.operand()} ^ {self.operand()}",
            f"{self.operand()} ? {self.constant()} : {self.operand()}"])

    def condition(self):
        return self.random.choice([
            self.operand(), f"{self.place()}--", f"++{self.place()} < 7",
            f"{self.operand()} {self.random.choice(['<', '>', '==', '!='])} "
            f"{self.constant()}",
            f"{self.random.choice(self.pointers)} == &{self.place()}"])

    def call(self):
        first, second = self.random.choices(self.helpers, k=2)
        callee = self.random.choice(
            [first] * 3 + [f"({self.operand()} ? {first} : {second})"])
        return (self.random.choice(["", "kept = "])
                + f"{callee}(&{self.place()}, "
                f"&{self.random.choice(self.pointers)}, {self.value()}, "
                + ("depth - 1);" if self.is_helper else "2);"))

    def simple(self):
        pointer = self.random.choice(self.pointers)
        choices = [f"{self.place()} = {self.value()};", f"{self.place()}++;",
                   f"{self.place()}--;", f"{pointer} = &{self.place()};",
                   self.random.choice([
                       f"kept = {self.value()};",
                       f"__builtin_memmove(&{self.place()}, &{self.place()}, "
                       f"{self.random.choice([1, 4])});"])]
        if self.helpers:
            guard = "if (depth > 0) " * (self.is_helper and self.has_recursion)
            choices += [guard + self.call()] * 3
        return self.random.choice(choices)

    def region(self, nesting):
        """Gives the same result on any number of threads."""
        if self.random.random() < 0.4:
            return ("#pragma omp parallel for\nfor (int j = 0; j < 3; j++) {\n"
                    f"#pragma omp atomic\n{self.place()} += j;\n}}")
        return "\n".join([
            "#pragma omp parallel num_threads(2)", "{",
            *(f"#pragma omp single\n{self.block(nesting + 1, 0)}"
              for _ in range(self.random.randint(1, 2))), "}"])

    def statement(self, nesting, depth):
        kind = self.random.choice(
            ["simple"] * 3 + ["jump"] * bool(depth)
            + (["if", "loop"] + ["region"] * self.has_regions) * (nesting < 3))
        if kind == "simple":
            return self.simple()
        if kind == "region":
            return self.region(nesting)
        if kind == "jump":
            return (f"if ({self.condition()}) "
                    + self.random.choice(["break;", "continue;"]))
        if kind == "if":
            return (f"if ({self.condition()}) {self.block(nesting, depth)}"
                    f" else {self.block(nesting, depth)}")
        body, condition = self.block(nesting, depth + 1), self.condition()
        return self.random.choice([
            f"while (({condition}) && fuel-- > 0) {body}",
            f"do {body} while (({condition}) && fuel-- > 0);",
            f"for (int i = 0; i < {self.constant() + 1}; i++) {body}"])

    def block(self, nesting, depth):
        count = self.random.randint(1, 2) + (nesting < 0)
        return "{\n" + "\n".join(
            self.statement(nesting + 1, depth) for _ in range(count)) + "\n}"

    def helper(self):
        name = f"{self.name}_helper{len(self.helpers)}"
        self.numbers, self.pointers = ["(*number)"], ["(*pointer)"]
        self.values = ["kept", "given"]
        if self.has_recursion:
            self.helpers.append(name)
        body = self.block(self.random.randint(1, 2), 0)
        if not self.has_recursion:
            self.helpers.append(name)
        return "\n".join([
            f"static {self.random.choice(['', 'NOINLINE'])} "
            f"uint32_t {name}({PARAMETERS}) {{",
            "int fuel = 4;", "uint32_t kept = 1;", body,
            f"return {self.value()};", "}"])

    def body(self):
        choose = self.random
        self.numbers = choose.sample([*NUMBERS, f"{self.name}_static"],
                                     choose.randint(1, 3))
        self.pointers = POINTERS[:choose.randint(1, 2)]
        self.values, self.is_helper = ["kept"], False
        has_heap = "(*heap)" in self.numbers
        return "\n".join([
            "uint32_t a, b, row[2] = {1, 2}, *p, *q, **pp = &p, kept = 1;",
            "struct { uint32_t first, second; } pair;",
            "int fuel = 20;",
            *["uint32_t *heap = malloc(4);"] * has_heap,
            *(f"{each} = {self.constant()};" for each in self.numbers),
            *(f"{each} = &{choose.choice(self.numbers)};"
              for each in self.pointers),
            self.block(-1, 0),
            *(f"hash = hash * 31 + {self.operand()};" for _ in range(3)),
            *["free(heap);"] * has_heap])

    def program(self):
        name, choose = self.name, self.random
        helpers = [self.helper() for _ in range(choose.randint(0, 2))]
        body, is_in_region = self.body(), choose.random() < 0.5
        return "\n".join([
            "#pragma omp declare target",
            f"static uint32_t {name}_static;",
            *helpers,
            *[f"static uint64_t {name}_thread(uint64_t hash) {{", body,
              "return hash;", "}"] * (not is_in_region),
            "#pragma omp end declare target",
            f"static uint64_t {name}(void) {{",
            "uint64_t hash = 0;",
            f"#pragma omp {choose.choice(REGIONS)} map(tofrom : hash)",
            "{",
            body if is_in_region else f"hash = {name}_thread(0);",
            "hash += FELL_BACK;",
            "}",
            "return hash;",
            "}", ""])


def generate(name, seed, folder):
    """Returns the source of the function `name`."""
    return Generator(name, seed).program()
