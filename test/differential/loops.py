"""Makes programs of tangled loops, with no local in memory and no call.

The plugins leave such code to the back end, unless its loops have a shape that
AMD's gets wrong. Each lane takes its own way, steered by a hash. Flags and
values are set in one place and read in another, often after a loop. A value is
read only where its flag says that it was set.
"""
import random

THREADS = 35
VARIABLES = 3


class Generator:
    def __init__(self, name, seed):
        self.name = name
        self.random = random.Random(seed)
        self.labels = self.random.randint(0, 3)
        self.unplaced = list(range(self.labels))

    def chance(self):
        return (f"(uint32_t)(hash >> {self.random.randrange(30)}) % "
                f"{self.random.randint(2, 4)} == 0")

    def condition(self):
        flag = f"flag{self.random.randrange(VARIABLES)}"
        return self.random.choice(
            [self.chance(), self.chance(), flag, "!" + flag])

    def simple(self):
        index = self.random.randrange(VARIABLES)
        # These are the same in all lanes that are still in a loop.
        uniform = self.random.choice(
            ["++rounds", f"{self.name}_input", str(self.random.randrange(99))])
        return self.random.choice([
            f"hash = mix(hash, {self.random.randrange(999)});",
            f"hash = mix(hash, {uniform});",
            f"flag{index} = {self.chance()};",
            f"value{index} = {uniform}, isSet{index} = 1;",
            f"if (isSet{index}) hash = mix(hash, value{index});"])

    def jump(self, depth):
        ways = ["break;", "continue;"] * bool(depth) + [
            f"goto place{each};" for each in range(self.labels)]
        way = self.random.choice(ways + ["return mix(hash, rounds);"])
        return f"if ({self.condition()} && --fuel > 0) {way}"

    def statement(self, nesting, depth):
        kind = self.random.choice(
            ["simple", "simple", "jump"] + ["if", "loop"] * (nesting < 3))
        if kind == "simple":
            return self.simple()
        if kind == "jump":
            return self.jump(depth)
        if kind == "if":
            return (f"if ({self.condition()}) {self.block(nesting, depth)}"
                    f" else {self.block(nesting, depth)}")
        return (f"do {self.block(nesting, depth + 1)}"
                f" while (!({self.condition()}) && --fuel > 0);")

    def block(self, nesting, depth):
        lines = ["hash = mix(hash, 1);"] * self.random.randint(0, 1)
        for _ in range(self.random.randint(1, 3) + 2 * (nesting < 0)):
            if self.unplaced and self.random.random() < 0.2:
                lines.append(f"place{self.unplaced.pop()}:;")
            lines.append(self.statement(nesting + 1, depth))
        return "{\n" + "\n".join(lines) + "\n}"

    def program(self):
        name, indices = self.name, range(VARIABLES)
        body = self.block(-1, 0)
        return "\n".join([
            "#pragma omp declare target",
            f"uint32_t {name}_input = {self.random.randrange(1 << 30)};",
            f"static uint64_t {name}_thread(uint64_t hash) {{",
            "int fuel = 30;",
            "uint32_t rounds = 0;",
            *(f"_Bool flag{each} = 0, isSet{each} = 0;\nuint32_t value{each};"
              for each in indices),
            "hash = mix(hash, 12345);",
            body,
            *(f"place{each}:;" for each in self.unplaced),
            *(f"hash = mix(hash, isSet{each} ? value{each} : flag{each});"
              for each in indices),
            "return hash;",
            "}",
            "#pragma omp end declare target",
            f"static uint64_t {name}(void) {{",
            f"uint64_t results[{THREADS}], hash = 0;",
            "#pragma omp target parallel for map(from : results)",
            f"for (int i = 0; i < {THREADS}; i++)",
            f"results[i] = {name}_thread(i) + FELL_BACK;",
            f"for (int i = 0; i < {THREADS}; i++)",
            "hash = mix(hash, results[i]);",
            "return hash;",
            "}", ""])


def generate(name, seed, folder):
    """Returns the source of the function `name`."""
    return Generator(name, seed).program()
