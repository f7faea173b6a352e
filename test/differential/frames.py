"""Makes programs with the frames that Csmith lacks.

A program's functions carry a hash, which steers every branch, size and call,
and takes in each local after the calls that could have damaged it. Arithmetic
is unsigned or exact, and each call is a statement, so nothing is undefined.
"""
import dataclasses
import random

SCALARS = ["uint8_t", "uint16_t", "uint32_t", "uint64_t", "float", "double"]
# A program has only some of these, so that each is also met alone, and so that
# some kernels have a bound.
FEATURES = ["vla", "alloca", "aligned", "large", "recursion", "structure",
            "pointer", "goto"]


@dataclasses.dataclass(frozen=True)
class Scope:
    """What a statement can use, and how it can leave."""
    nesting: int = 0
    arrays: tuple = ()  # Pairs of an address and a size, already painted.
    scalars: tuple = ()
    exits: tuple = ()

    def inner(self, **additions):
        return dataclasses.replace(self, nesting=self.nesting + 1, **{
            key: getattr(self, key) + tuple(items)
            for key, items in additions.items()})


class Generator:
    # Those of the function that runs the region.
    parameters = "void"

    def __init__(self, name, seed):
        self.name = name
        self.random = random.Random(seed)
        # In a simd loop, what is inlined gets a copy of its locals a lane.
        self.inlined = seed % 5 == 0
        self.features = {each for each in FEATURES
                         if self.chance(0.3 if self.inlined else 0.55)}
        self.names = 0
        self.structure = f"struct {name}_value"
        self.members = [(self.pick(SCALARS), self.pick([1, 1, 1, 3, 9]))
                        for _ in range(self.random.randint(1, 3))]
        kinds = [self.signature() for _ in range(2)]
        self.functions = [self.pick(kinds)
                          for _ in range(self.random.randint(2, 4))]
        self.current = -1

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, items):
        return self.random.choice(items)

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def below(self, limit):
        """An expression whose value differs between threads."""
        return f"(uint32_t)(hash >> {self.random.randrange(32)}) % {limit}"

    def signature(self):
        types = SCALARS + [self.structure] * 4 * ("structure" in self.features)
        parameters = self.random.choices(types + ["array"] * 3,
                                         k=self.random.randrange(4))
        return self.pick(types + ["uint64_t"] * 4), tuple(parameters)

    def declarator(self, index, name):
        result, types = self.functions[index]
        parameters = ["int *fuel", "uint64_t hash", "int depth"] + [
            f"uint8_t *p{i}, uint32_t size{i}" if type == "array"
            else f"{type} p{i}" for i, type in enumerate(types)]
        return f"{result} {name}({', '.join(parameters)})"

    def value(self, type):
        if type != self.structure:
            return f"({type})({self.below(1000003)} % 65521)" if type in (
                "float", "double") else f"({type})hash"
        members = (", ".join(self.value(member) for _ in range(min(count, 2)))
                   for member, count in self.members)
        return f"({type}){{{', '.join(f'{{{each}}}' for each in members)}}}"

    def absorb(self, type, variable):
        parts = [variable] if type != self.structure else [
            f"{variable}.m{i}[{self.below(count)}]"
            for i, (_, count) in enumerate(self.members)]
        return " ".join(f"hash = mix(hash, {part});" for part in parts)

    def block(self, scope):
        count = self.pick([[2, 3], [1, 2, 2], [1, 1, 2], [1]][scope.nesting])
        return "\n".join(self.statement(scope) for _ in range(count))

    def statement(self, scope):
        choices = [self.call] * 3 + [self.touch, self.leave]
        if scope.nesting < 3:
            choices += [self.array] * 6 + [self.scalar, self.loop] * 2 + [
                self.branch] + [self.jump, self.allocas]
        while True:
            if text := self.pick(choices)(scope):
                return text

    def call(self, scope):
        first = 0 if "recursion" in self.features else self.current + 1
        callees = range(first, len(self.functions))
        return callees and self.call_of(self.pick(callees), callees, scope)

    def call_of(self, index, callees, scope):
        result, types = self.functions[index]
        callee, setup = f"{self.name}_f{index}", ""
        if "pointer" in self.features and self.chance(0.4):
            other = self.pick([each for each in callees
                               if self.functions[each] == (result, types)])
            setup = (f"{self.declarator(index, '(*volatile callee)')} = "
                     f"{self.below(2)} ? {callee} : {self.name}_f{other};\n")
            callee = "callee"
        arguments = ["fuel", "hash", "depth - 1"] + [
            "(uint8_t *){}, {}".format(*self.pick(scope.arrays or [(0, 0)]))
            if type == "array" else self.value(type) for type in types]
        call = f"{callee}({', '.join(arguments)})"
        if self.current >= 0 and result == self.functions[self.current][0] \
                and scope.nesting and self.chance(0.15):
            use = f"return {call};"
        else:
            use = f"{result} result = {call};\n{self.absorb(result, 'result')}"
        return f"if (depth > 0 && --*fuel > 0) {{\n{setup}{use}\n}}"

    def touch(self, scope):
        if scope.arrays and self.chance(0.6):
            array, size = self.pick(scope.arrays)
            return (f"hash = mix(hash, survey({array}, {size}));\n"
                    f"paint({array}, {size}, hash);")
        type, variable = self.pick(scope.scalars or [("int", "depth")])
        return self.absorb(type, variable)

    def leave(self, scope):
        return scope.nesting and (
            f"if ({self.below(3)} == 0) {self.pick(scope.exits)}")

    def scalar(self, scope):
        types = SCALARS + [self.structure] * 3 * ("structure" in self.features)
        type, variable = self.pick(types), self.fresh("v")
        return (f"{{\n{type} {variable} = {self.value(type)};\n"
                f"{self.block(scope.inner(scalars=[(type, variable)]))}\n"
                f"{self.absorb(type, variable)}\n}}")

    def array(self, scope):
        return f"{{\n{self.array_in_place(scope)}\n}}"

    def array_in_place(self, scope):
        """Declares an array, and checks it after a block."""
        kind = self.pick(["fixed"] + 3 * sorted(self.features
                                                & {"vla", "alloca"}))
        array, count = self.fresh("a"), self.fresh("n")
        type = self.pick(["uint8_t", "uint8_t", "uint32_t", "uint64_t"])
        aligned = "aligned" in self.features and self.chance(0.5)
        alignment = self.pick([32, 64, 256]) if aligned else f"sizeof({type})"
        prefix = f"_Alignas({alignment}) " if aligned else ""
        escapes = self.chance(0.75)
        least = self.pick([1, 1, 130, 257] if "large" in self.features
                          and escapes else [1])
        length = (least + self.random.randrange(7) if kind == "fixed"
                  else f"{least} + {self.below(7)}")
        size = f"{count} * sizeof({type})"
        text = f"const uint32_t {count} = {length};\n"
        if kind == "alloca":
            text += f"{type} *{array} = " + (
                f"__builtin_alloca_with_align({size}, 8 * {alignment});"
                if aligned else f"__builtin_alloca({size});")
        elif kind == "vla" and escapes and self.chance(0.2):
            text += f"{prefix}{type} {array}[1 + {self.below(2)}][{count}];"
            size = f"sizeof {array}"
        else:
            text += f"{prefix}{type} {array}[" + (
                f"{length}];" if kind == "fixed" else f"{count}];")
        if not escapes:
            return (f"{text}\nfor (uint32_t i = 0; i < {count}; i++) "
                    f"{array}[i] = hash >> i;\n{self.block(scope.inner())}\n"
                    f"hash = mix(hash, {array}[{self.below(count)}]);")
        return (f"{text}\npaint({array}, {size}, hash);\n"
                f"{self.block(scope.inner(arrays=[(array, size)]))}\n"
                f"hash = mix(hash, survey({array}, {size}) + "
                f"misalignment({array}, {alignment}));")

    def allocas(self, scope):
        """Blocks that outlive the loop that made them."""
        blocks, size = self.fresh("b"), self.fresh("n")
        each = "for (int i = 0; i < 3; i++)"
        return "alloca" in self.features and (
            f"{{\nvoid *{blocks}[3];\nuint32_t {size} = {self.below(20)};\n"
            f"{each} paint({blocks}[i] = __builtin_alloca({size} + i), "
            f"{size} + i, hash + i);\n{self.block(scope.inner())}\n{each} "
            f"hash = mix(hash, survey({blocks}[i], {size} + i));\n}}")

    def loop(self, scope):
        trip = self.fresh("i")
        inner = scope.inner(scalars=[("int", trip)],
                            exits=["break;", "continue;"])
        return (f"for (int {trip} = 1 + {self.below(3)}; {trip}; {trip}--) "
                f"{{\n{self.block(inner)}\n}}")

    def branch(self, scope):
        return (f"if ({self.below(2)}) {{\n{self.block(scope.inner())}\n}} "
                f"else {{\n{self.block(scope.inner())}\n}}")

    def jump(self, scope):
        """Goes back over an array's declaration, or out of its scope."""
        if "goto" not in self.features:
            return None
        label, trips = self.fresh("label"), self.fresh("trips")
        exit = self.pick([f"goto {label};",
                          f"{{ if (++{trips} < 3) goto {label}; }}"])
        body = self.array_in_place(
            dataclasses.replace(scope, exits=scope.exits + (exit,) * 2))
        if exit.startswith("goto"):
            return f"{{\n{body}\n}}\n{label}:;"
        return f"{{\nint {trips} = 0;\n{label}:;\n{body}\n{exit}\n}}"

    def function(self, index):
        self.current = index
        result, types = self.functions[index]
        finish = f"return {self.value(result)};"
        scope = Scope(
            arrays=tuple((f"p{i}", f"size{i}") for i, type in enumerate(types)
                         if type == "array"),
            scalars=tuple((type, f"p{i}") for i, type in enumerate(types)
                          if type != "array"),
            exits=(finish,))
        # A callee's change to a structure must not reach the caller's.
        changes = [f"{name}.m0[0] = 7;" for type, name in scope.scalars
                   if type == self.structure]
        usual = "inline " if self.inlined else "NOINLINE "
        return "\n".join([
            f"static {self.pick(['', usual, 'NOINLINE '])}"
            f"{self.declarator(index, f'{self.name}_f{index}')} {{",
            *changes, self.block(scope), self.call(scope) or "",
            *(self.absorb(*each) for each in scope.scalars), finish, "}"])

    def churn(self):
        """Overflows any stack unless each trip gives its array back."""
        exit = self.pick(["continue;", "goto again;", "goto next;", ";"])
        return f"""static NOINLINE uint64_t {self.name}_churn(uint64_t hash) {{
int trip = 0;
again:
while (trip++ < 100) {{
{{
volatile uint8_t array[12000 + {self.below(99)}];
array[trip] = hash;
hash += array[trip];
if (trip % 16) {exit}
}}
next:;
}}
return hash;
}}"""

    def thread(self, deepest):
        """The function that each thread calls, to a depth of its own."""
        self.current = -1
        churn = "vla" in self.features and self.chance(0.4)
        scope = Scope(arrays=(("own", "sizeof own"),))
        inline = "inline __attribute__((always_inline)) " * self.inlined
        return f"""{self.churn() if churn else ""}
static {inline}uint64_t {self.name}_thread(uint64_t hash) {{
hash = mix(hash, {self.random.getrandbits(32)});
int depth = 1 + {self.below(deepest)}, left = {deepest + 6}, *fuel = &left;
uint8_t own[5];
paint(own, sizeof own, hash);
{f"if (hash % 4 == 0) hash = {self.name}_churn(hash);" if churn else ""}
{self.call_of(0, range(len(self.functions)), scope)}
return mix(hash, survey(own, sizeof own));
}}"""

    def region(self, shape, threads):
        run = f"{self.name}_thread"
        loop = (f"for (int i = 0; i < {threads}; i++)\n"
                f"results[i] = {run}(i) + FELL_BACK;")
        if shape != "team":
            return (f"#pragma omp target {shape} map(from : results)\n{loop}")
        # Threads read an array that their team's first thread owns.
        length = f"{threads} + team" if "vla" in self.features else threads
        return f"""\
#pragma omp target teams distribute num_teams(2) map(from : results)
for (int team = 0; team < 2; team++) {{
uint64_t shared[{length}], first = {run}(team);
for (int i = 0; i < {threads}; i++) shared[i] = first + i;
#pragma omp parallel for num_threads(3)
for (int i = team; i < {threads}; i += 2)
results[i] = {run}(shared[i]) + FELL_BACK;
}}"""

    def program(self):
        grid = "teams distribute parallel for"
        shape = self.pick(
            ["simd", "parallel for simd num_threads(2)"] if self.inlined else
            [f"{grid} num_teams(2)", "parallel for", "team",
             f"{grid} simd num_teams(2) num_threads(2)"])
        threads = self.pick([2, 3, 5, 9, 35, 67])
        # The hardware stack holds recursion through pointers, and a simd lane
        # has a small share of the soft one.
        deep = threads < 9 and "simd" not in shape and (
            self.features & {"recursion", "pointer"} == {"recursion"})
        members = " ".join(f"{type} m{i}[{count}];"
                           for i, (type, count) in enumerate(self.members))
        indices = range(len(self.functions))
        return "\n".join([
            f"// Features: {' '.join(sorted(self.features))}",
            f"{self.structure} {{ {members} }};",
            "#pragma omp declare target",
            *(f"static {self.declarator(i, f'{self.name}_f{i}')};"
              for i in indices),
            *(self.function(i) for i in indices),
            self.thread(60 if deep else 5),
            "#pragma omp end declare target",
            f"static uint64_t {self.name}({self.parameters}) {{",
            f"uint64_t results[{threads}], hash = 0;",
            self.region(shape, threads),
            f"for (int i = 0; i < {threads}; i++) "
            "hash = mix(hash, results[i]);",
            "return hash;\n}\n"])


def generate(name, seed, folder):
    """Returns the source of the function `name`."""
    return Generator(name, seed).program()
