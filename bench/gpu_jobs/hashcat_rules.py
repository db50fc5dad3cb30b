"""Some of hashcat's rules, each of which makes a candidate from a word: their meaning, and their form in memory."""

import random
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

STEPS_PER_RULE = 32
# Two steps on a word of six characters keep every position and count inside it.
POSITIONS, COUNTS, CHARACTERS = (0, 1, 2), (1, 2), b"aeos019!"


@dataclass(frozen=True)
class Function:
    apply: Callable[..., bytes]
    operands: Sequence[Sequence[int]] = ()
    """The values to choose each from."""


FUNCTIONS = {
    ":": Function(lambda word: word),
    "l": Function(bytes.lower),
    "u": Function(bytes.upper),
    "c": Function(bytes.capitalize),
    "C": Function(lambda word: word.capitalize().swapcase()),
    "t": Function(bytes.swapcase),
    "r": Function(lambda word: word[::-1]),
    "d": Function(lambda word: word + word),
    "f": Function(lambda word: word + word[::-1]),
    "{": Function(lambda word: word[1:] + word[:1]),
    "}": Function(lambda word: word[-1:] + word[:-1]),
    "[": Function(lambda word: word[1:]),
    "]": Function(lambda word: word[:-1]),
    "k": Function(lambda word: word[1::-1] + word[2:]),
    "K": Function(lambda word: word[:-2] + word[:-3:-1]),
    "q": Function(lambda word: bytes(twice for code in word for twice in (code, code))),
    "$": Function(lambda word, code: word + bytes([code]), [CHARACTERS]),
    "^": Function(lambda word, code: bytes([code]) + word, [CHARACTERS]),
    "s": Function(lambda word, old, new: word.replace(bytes([old]), bytes([new])), [CHARACTERS, CHARACTERS]),
    "T": Function(lambda word, at: word[:at] + word[at : at + 1].swapcase() + word[at + 1 :], [POSITIONS]),
    "D": Function(lambda word, at: word[:at] + word[at + 1 :], [POSITIONS]),
    "O": Function(lambda word, at, count: word[:at] + word[at + count :], [POSITIONS[:2], COUNTS]),
    "i": Function(lambda word, at, code: word[:at] + bytes([code]) + word[at:], [POSITIONS, CHARACTERS]),
    "o": Function(lambda word, at, code: word[:at] + bytes([code]) + word[at + 1 :], [POSITIONS, CHARACTERS]),
    "z": Function(lambda word, count: word[:1] * count + word, [COUNTS]),
    "Z": Function(lambda word, count: word + word[-1:] * count, [COUNTS]),
    "y": Function(lambda word, count: word[:count] + word, [COUNTS]),
    "Y": Function(lambda word, count: word + word[-count:], [COUNTS]),
}


@dataclass(frozen=True)
class Step:
    function: str
    operands: tuple[int, ...]


Rule = Sequence[Step]


def random_rules(rng: random.Random, count: int) -> list[Rule]:
    """Each function alone, and then pairs of them."""
    names = [[name] for name in FUNCTIONS] + [rng.choices(list(FUNCTIONS), k=2) for _ in range(count)]
    return [[Step(name, tuple(map(rng.choice, FUNCTIONS[name].operands))) for name in rule] for rule in names[:count]]


def applied(rule: Rule, word: bytes) -> bytes:
    for step in rule:
        word = FUNCTIONS[step.function].apply(word, *step.operands)
    return word


def encoded(rule: Rule) -> bytes:
    """A `kernel_rule_t`: each step is a word, and a zero ends them."""
    words = (struct.pack("c3s", step.function.encode(), bytes(step.operands)) for step in rule)
    return b"".join(words).ljust(4 * STEPS_PER_RULE, b"\0")
