"""Random C++ programs of several files, with exceptions, virtual calls and thread-local data, linked in many ways.

Each must print with the plugin what it prints unoptimised. All arithmetic is unsigned, so none is undefined. Arguments
are often even, small or multiples of three, and tests of that guard calls, so that the plugin finds dead functions.
One program in three also passes stack objects to helpers that may throw, and is compiled with ferrule-sroa.
"""

import random
from pathlib import Path

from seeds import run_campaign
from tools import IN_CLANG, IN_LINKER, run

FILES = 3
CLASSES = 4
LINKS = [[], ["-flto=full"], ["-flto=full"], ["-flto=thin"], ["-flto=thin"]]
SECTIONS = [[], ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]]
SANITIZERS = ["address", "undefined", "thread", "safe-stack"]
LEVELS = ["-O1", "-O2", "-O2", "-O3", "-Os"]
WITH_SROA = "ferrule-ipsccp,ferrule-sroa"

# No library header is read, since that would take most of the time.
PRELUDE = """
#pragma once
#define KEPT __attribute__((noinline))
using U = unsigned;
extern "C" int printf(const char *, ...);
extern "C" int pthread_create(unsigned long *, const void *, void *(*)(void *), void *);
extern "C" int pthread_join(unsigned long, void **);
extern thread_local U trace;
extern volatile U input;
inline U note(U x) { return trace = trace * 31 + x; }
struct Guard { U x; ~Guard() { note(x); } };
struct Fault { U code; virtual ~Fault() {} };
struct Worse : Fault {};
struct Shape { U size; virtual U measure(U x) = 0; virtual ~Shape() { note(size); } };
Shape *make(U kind, U size);
template <U step> KEPT U count(U x) { static thread_local U total = note(step); return total += x % step; }
struct Tally { U calls, total; };
static KEPT void add(Tally &tally, U x) { tally.calls++; if (x % 7 == 0) throw x; tally.total += x; }
"""

MAIN = """
thread_local U trace = 1;
volatile U input = {input};
static void *work(void *result) {{
  for (U round = 0; round < 6; round++) {{
    {calls}
  }}
  *static_cast<U *>(result) = trace;
  return nullptr;
}}
int main() {{
  U results[3];
  unsigned long threads[2];
  for (U i = 0; i < 2; i++) pthread_create(&threads[i], nullptr, work, &results[i]);
  work(&results[2]);
  for (U i = 0; i < 2; i++) pthread_join(threads[i], nullptr);
  printf("checksum %u %u %u\\n", results[0], results[1], results[2]);
}}
"""

# A way to make an argument, and a test that is then never true.
PATTERNS = [("({}) * 2", "x & 1"), ("({}) % 1000 * 3", "x % 3 == 1"), ("({}) % 8 * 4 + 1", "(x & 3) == 2")]


class Program:
    def __init__(self, rng: random.Random, has_tallies: bool) -> None:
        self.rng, self.has_tallies = rng, has_tallies
        self.header = [PRELUDE]
        self.files: list[list[str]] = [[] for _ in range(FILES)]
        # Each function with the way in which its argument is always made. They call only earlier ones.
        self.functions: list[tuple[str, str]] = []

    def number(self) -> str:
        return self.rng.choice(["x", "y", "x + y", "y ^ input", "y >> 3", "trace", str(self.rng.randrange(99))])

    def call(self) -> str:
        if not self.functions:
            return f"note({self.number()})"
        name, argument = self.rng.choice(self.functions[-5:])
        return f"{name}({argument.format(self.number())})"

    def statement(self, file: int, never: str, may_dispatch: bool) -> str:
        rng = self.rng
        match rng.randrange(9):
            case 0:
                thrown = rng.choice(["Fault f; f.code = y; throw f;", "Worse f; f.code = x; throw f;", "throw y;"])
                return f"if (({self.number()}) % 5 == {rng.randrange(5)}) {{ {thrown} }}"
            case 1:
                handlers = ["(Worse &f) { y ^= f.code; }", "(Fault &f) { y += f.code; }", "(U code) { y = code; }"]
                chosen = [handler for handler in handlers if rng.random() < 0.5] or ["(...) { note(y); throw; }"]
                return f"try {{ y += {self.call()}; }} catch {' catch '.join(chosen)}"
            case 2:
                return f"{{ Guard guard{{{self.number()}}}; y ^= {self.call()}; }}"
            case 3 | 4:
                rare = f"rare{len(self.files[file])}"
                ending = rng.choice(["return note(x);", "note(x); throw x;", "__builtin_trap();"])
                self.files[file].append(f"static KEPT U {rare}(U x) {{ {ending} }}")
                return f"if ({never}) y += {rare}(y);"
            case 5:
                return f"y += count<{rng.randint(2, 5)}>({self.number()});"
            case 6:
                own = f"own{len(self.files[file])}"
                self.files[file].append(f"static thread_local U {own} = {rng.randrange(4) * 2};")
                return f"y += {own}; {own} = {rng.choice(['x', '2', 'y & 6'])};"
            case 7 if may_dispatch:
                owner = (
                    f"struct Owner {{ Shape *shape; ~Owner() {{ delete shape; }} }} owner{{make({self.number()}, y)}};"
                )
                return f"{{ {owner} y += owner.shape->measure({self.number()}); }}"
        return f"for (U i = 0; i < x % 3; i++) y += {self.call()};"

    def tallied(self, statement: str) -> str:
        """A handler sees what `add` wrote before it threw."""
        adding = self.rng.choice(["add(tally, y);", "add(tally, y);", "try { add(tally, y); } catch (U) {}"])
        return f"{{ Tally tally{{x, y}}; {statement} {adding} y = tally.total * 3 + tally.calls; }}"

    def body(self, file: int, never: str, may_dispatch: bool) -> str:
        statements = [self.statement(file, never, may_dispatch) for _ in range(self.rng.randint(1, 4))]
        if self.has_tallies:
            statements = list(map(self.tallied, statements))
        return "\n  ".join(["{ U y = x ^ input;", *statements, "return note(y); }"])

    def add_function(self, may_dispatch: bool) -> None:
        name, file = f"f{len(self.functions)}", self.rng.randrange(FILES)
        argument, never = self.rng.choice(PATTERNS)
        body = self.body(file, never, may_dispatch)
        self.header.append(f"U {name}(U x);")
        self.files[file].append(f"{self.rng.choice(['KEPT', 'KEPT', ''])} U {name}(U x) {body}")
        self.functions.append((name, argument))

    def add_classes(self) -> None:
        for number in range(CLASSES):
            base, file = self.rng.choice(["Shape", *(f"Shape{earlier}" for earlier in range(number))]), number % FILES
            body = self.body(file, "input > 1000", may_dispatch=False)
            self.header.append(f"struct Shape{number} : {base} {{ U measure(U x) override; }};")
            self.files[file].append(f"U Shape{number}::measure(U x) {body}")
        cases = " ".join(f"if (kind % {CLASSES} == {number}) made = new Shape{number};" for number in range(CLASSES))
        self.files[0].append(f"Shape *make(U kind, U size) {{ Shape *made; {cases} made->size = size; return made; }}")

    def write(self, folder: Path) -> list[Path]:
        for number in range(12):
            self.add_function(may_dispatch=number > 4)
            if number == 4:
                self.add_classes()
        calls = [f"{name}({argument.format('round + trace')})" for name, argument in self.functions[-6:]]
        guarded = "\n    ".join(f"try {{ note({call}); }} catch (...) {{ note(7); }}" for call in calls)
        self.files[-1].append(MAIN.format(input=self.rng.randrange(1000), calls=guarded))
        (folder / "program.h").write_text("\n".join(self.header))
        paths = [folder / f"part{number}.cpp" for number in range(FILES)]
        for path, parts in zip(paths, self.files, strict=True):
            path.write_text("\n".join(['#include "program.h"', *parts]))
        return paths


def output(folder: Path, *arguments: object, passes: str = "") -> str:
    run("clang++", "-w", "-pthread", "-fuse-ld=lld", *arguments, "-o", folder / "program", passes=passes)
    finished = run("timeout", 30, folder / "program", check=False)
    return finished.text + finished.errors


def trial(seed: int, folder: Path) -> str | None:
    rng = random.Random(seed)
    passes = WITH_SROA if seed % 3 == 1 else ""
    sources = Program(rng, has_tallies=bool(passes)).write(folder)
    wanted = output(folder, "-O0", *sources)
    if not wanted.startswith("checksum"):
        return f"unoptimised, it gives {wanted!r}"
    options = [rng.choice(LEVELS), *rng.choice(LINKS), *rng.choice(SECTIONS)]
    if rng.random() < 0.5:
        options.append(f"-fsanitize={rng.choice(SANITIZERS)}")
    got = output(folder, *options, *IN_CLANG, *IN_LINKER, *sources, passes=passes)
    return None if got == wanted else f"{' '.join([*options, passes])} gives {got[:300]!r}"


if __name__ == "__main__":
    run_campaign(trial)
