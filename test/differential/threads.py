"""Makes programs whose regions run from several host threads at once.

Each has two of frames.py's programs, so that kernels with different needs
overlap. Every launch has a grid of its own, which no result depends on.
"""
import random
import re

import frames

HOST_THREADS = 4
ROUNDS = 3
TEAMS = range(1, 8)
THREADS = [1, 2, 2, 3, 3, 5, 8, 40]


class Generator(frames.Generator):
    parameters = "int teams, int threads"

    def region(self, shape, threads):
        text = super().region(shape, threads)
        for pattern, replacement in [
            (r"target simd", "target teams distribute simd num_teams(2)"),
            (r"(?<!omp )parallel for (?!simd)",
             "parallel for num_threads(2) "),
            (r"num_teams\(\d\)", "num_teams(teams) thread_limit(threads)"),
            (r"num_threads\(\d\)", "num_threads(threads)"),
            # A trip that runs twice must show, as well as one that is lost.
            (r"map\(from", "map(tofrom"),
            (r"results\[i\] =", "results[i] +="),
        ]:
            text = re.sub(pattern, replacement, text)
        return f"__builtin_memset(results, 0, sizeof results);\n{text}"


def generate(name, seed, folder):
    """Returns the source of the function `name`."""
    chance = random.Random(seed)
    parts = [Generator(f"{name}_{index}", 2 * seed + index)
             for index in range(2)]
    launches = ",\n".join(
        f"{{{chance.choice(parts).name}, {teams}, {chance.choice(THREADS)}}}"
        for _ in range(ROUNDS) for teams in chance.sample(TEAMS, HOST_THREADS))
    return "".join(part.program() for part in parts) + f"""
static uint64_t {name}(void) {{
const struct Launch launches[] = {{
{launches}}};
return launchAtOnce(launches, {ROUNDS}, {HOST_THREADS});
}}
"""
