"""Turns Csmith's programs into target regions that can share a unit."""
import re
import subprocess

# Small programs, since compiling is the cost. Csmith takes the addresses of
# packed members, and a GPU refuses misaligned accesses. Clang 19 cannot
# initialize a union or a bit-field under `declare target`, and GCC 12 leaves
# some constant local arrays on the host.
OPTIONS = """--concise --no-argc --no-packed-struct --no-unions --no-bitfields
    --no-consts --max-funcs 4 --max-block-size 3 --max-block-depth 3
    --max-expr-complexity 4 --max-array-dim 2
    --max-array-len-per-dim 4""".split()
SOURCE_BYTES = range(3000, 10000)

# Its functions are outside `declare target`, so only those used are compiled.
PRELUDE = """\
#ifndef STATIC
#define STATIC static inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <float.h>
#include <math.h>
#include <csmith/safe_math.h>
#endif
"""


def generate(name, seed, folder):
    """Returns the source of the function `name`, or None for a dull seed."""
    # Csmith leaves a file in its working directory.
    text = subprocess.check_output(["csmith", "--seed", str(seed), *OPTIONS],
                                   cwd=folder, text=True)
    if len(text) not in SOURCE_BYTES or len(set(
            re.findall(r"\bfunc_\d+", text))) < 2:
        return None
    for pattern, replacement in [
        (r"^(//|#include|static long __undefined).*", ""),
        (r"^.*(platform_main_begin|crc32_gentab|\(print_hash_value\)).*", ""),
        (r"^ *int print_hash_value = 0;", "    uint64_t hash = 0;"),
        (r"transparent_crc\((.*), \".*", r"hash = mix(hash, \1);"),
        (r"platform_main_end.*\n.*", "return hash;"),
        (r"^int main \(void\)", f"static uint64_t {name}_main(void)"),
        # Inlining would leave few frames.
        (r"^static (?=[^=]*\bfunc_\d+\()", "static NOINLINE "),
        # Clang 22 refuses a structure with padding, unless it is used before
        # it is defined.
        (r"^(static (?:volatile )?struct S\d+ +(g_\d+)[][\d]*) =",
         r"\1;\nvolatile void *" + name + r"_use_of_\2 = &\2;\n\1 ="),
        (r"\b(g_\d+|func_\d+|S\d+)\b", rf"{name}_\1"),
        (r"\n\n+", "\n"),
    ]:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return f"""{PRELUDE}
#pragma omp declare target{text}#pragma omp end declare target

static uint64_t {name}(void) {{
  uint64_t hash;
#pragma omp target map(from : hash)
  hash = {name}_main() + FELL_BACK;
  return hash;
}}
"""
