"""Jobs for the two kernels of gpu/kernels.cu, each of which replaces a thread's word with a function of its block's."""

import random
from array import array
from collections.abc import Callable, Sequence

from .job import AddressOf, Job, Launch, Outputs, Size, WrongResult, same_bytes

BLOCK_SIZE, ROUNDS, WORD = 256, 200, 0xFFFF_FFFF
FULL_BLOCKS, FULL_SAMPLES = 4096, 64

Reference = Callable[[Sequence[int], int], int]
"""From the words of a block and a thread's own word, to its result."""


def substituted(block: Sequence[int], word: int) -> int:
    table, state = [other * 2654435761 for other in block], [word + i & WORD for i in range(8)]
    for i in list(range(8)) * ROUNDS:
        target = state[i] % 8
        state[target] = state[target] + table[state[i] // 8 % BLOCK_SIZE] & WORD
    return state[0] ^ state[5]


def gathered(block: Sequence[int], word: int) -> int:
    rows = [other * 40503 for other in block], [~other for other in block]
    for _ in range(8 * ROUNDS):
        word = word * 33 + rows[word >> 9 & 1][word % BLOCK_SIZE] & WORD
    return word


def words_job(kernel: str, reference: Reference, size: Size) -> Job:
    words = range(BLOCK_SIZE * (1 if size is Size.SMALL else FULL_BLOCKS))
    watched = [1, 2] if size is Size.SMALL else sorted(random.Random("samples").sample(words, FULL_SAMPLES))

    def verify(outputs: Outputs) -> None:
        results = array("I", outputs["words"])
        for thread in watched:
            first = thread - thread % BLOCK_SIZE
            if results[thread] != (wanted := reference(words[first : first + BLOCK_SIZE], words[thread])):
                raise WrongResult(f"thread {thread} gives {results[thread]:#x}, not {wanted:#x}")

    launch = Launch(kernel, len(words), BLOCK_SIZE, [[AddressOf("words")]])
    return Job({}, {"words": array("I", words).tobytes()}, [launch], watched, verify, same_bytes("words"))


def arguments(size: Size) -> Job:
    return words_job("arguments", substituted, size)


def in_memory(size: Size) -> Job:
    return words_job("in_memory", gathered, size)
