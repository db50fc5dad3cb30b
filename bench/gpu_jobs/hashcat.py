"""Jobs for hashcat 6.2.6's kernels: random words, of which some have their hashes among those to be found."""

import hashlib
import random
import string
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from . import crypts, hashcat_rules
from .hashcat_targets import BITMAP_MASK, BITMAP_SHIFTS, BITMAPS, Candidate, Digest, Targets
from .job import NULL, AddressOf, Data, Job, Launch, Size, same_bytes

# The kernels that apply rules keep the words of a block in an array of this size.
BLOCK_SIZE = 64
FULL_WORDS, FULL_LENGTHS, FULL_KNOWN_HASHES = 1 << 19, range(6, 13), 256
# Every offset in a word of four bytes, and padding that fits a block of 64, does not fit it, and follows a whole one.
SMALL_LENGTHS = (6, 21, 59, 72)
ALPHABET = (string.ascii_letters + string.digits).encode()
SALT = b"Ferrule7"
PARAMETERS = [
    *("words", "rules", "second words", "prefixes", "states", "hooks"),
    *BITMAPS,
    *("reports", "digests", "times found", "salt", "extended salt", "report count"),
    *("extra 0", "extra 1", "extra 2", "extra 3", "settings"),
]
PW_T = struct.Struct("<256sI")
# The salt, a second form of it, its length, and 13 words that these kernels do not read.
SALT_T = struct.Struct("<256s256xI52x")
# The filters' mask and shifts; the rounds, variants and digests; and the threads. All between them are zero.
KERNEL_PARAM_T = struct.Struct("<3I8x3I24xQ")
MD5CRYPT_STATE_BYTES, SHA512CRYPT_STATE_BYTES = 16, 672


@dataclass(frozen=True)
class Attack:
    kernels: Sequence[str]
    stored_words: Sequence[bytes]
    """What each thread starts from, in the kernel's byte order."""
    lengths: Sequence[int]
    digest_of: Callable[[Candidate], Digest]
    variants: int = 1
    rounds: int = 0
    state_bytes: int = 0
    """What each thread keeps from one kernel to the next."""
    inputs: Mapping[str, Data] = field(default_factory=dict)
    constants: Mapping[str, bytes] = field(default_factory=dict)


def random_word(rng: random.Random, length: int) -> bytes:
    return bytes(rng.choices(ALPHABET, k=length))


@cache
def word_list(size: Size) -> list[bytes]:
    rng = random.Random("words")
    lengths = SMALL_LENGTHS if size is Size.SMALL else rng.choices(FULL_LENGTHS, k=FULL_WORDS)
    return [random_word(rng, length) for length in lengths]


def big_endian(data: bytes) -> bytes:
    return b"".join(data[start : start + 4].ljust(4, b"\0")[::-1] for start in range(0, len(data), 4))


def attack_job(attack: Attack, size: Size) -> Job:
    rng, threads = random.Random("targets"), len(attack.lengths)
    if size is Size.SMALL:
        planted = [Candidate(thread, variant) for thread in range(threads) for variant in range(attack.variants)]
    else:
        planted = [Candidate(rng.randrange(threads), rng.randrange(attack.variants)) for _ in range(FULL_KNOWN_HASHES)]
    targets = Targets(cache(attack.digest_of), planted, rng)
    counts = (attack.rounds, attack.variants, len(targets.digests), threads)
    inputs: dict[str, Data] = {
        "words": [b"".join(map(PW_T.pack, attack.stored_words, attack.lengths))],
        "settings": [KERNEL_PARAM_T.pack(BITMAP_MASK, *BITMAP_SHIFTS, *counts)],
        **targets.inputs(),
        **attack.inputs,
    }
    states = {"states": bytes(threads * attack.state_bytes)} if attack.state_bytes else {}
    outputs = targets.outputs() | states
    arguments: list[Data] = [[AddressOf(name) if name in inputs or name in outputs else NULL] for name in PARAMETERS]
    return Job(
        inputs,
        outputs,
        launches=[Launch(kernel, threads, BLOCK_SIZE, arguments) for kernel in attack.kernels],
        watched_threads=sorted({candidate.thread for candidate in planted}),
        verify=targets.verify,
        # The order of the reports depends on that of the threads.
        compare=same_bytes("times found", *states),
        constants=attack.constants,
    )


def md5_with_rules(size: Size) -> Job:
    words = word_list(size)
    count = len(hashcat_rules.FUNCTIONS) + 4 if size is Size.SMALL else 256
    rules = hashcat_rules.random_rules(random.Random("rules"), count)

    def digest_of(candidate: Candidate) -> Digest:
        password = hashcat_rules.applied(rules[candidate.variant], words[candidate.thread])
        return struct.unpack("<4I", hashlib.md5(password).digest())

    constants = {"generic_constant": b"".join(map(hashcat_rules.encoded, rules))}
    lengths = list(map(len, words))
    return attack_job(Attack(["m00000_mxx"], words, lengths, digest_of, len(rules), constants=constants), size)


def sha1_with_prefixes(size: Size) -> Job:
    """Each thread tries every prefix in place of its word's first four characters."""
    words, rng = word_list(size), random.Random("prefixes")
    prefixes = [random_word(rng, 4) for _ in range(4 if size is Size.SMALL else 512)]

    def digest_of(candidate: Candidate) -> Digest:
        password = prefixes[candidate.variant] + words[candidate.thread][4:]
        return struct.unpack_from(">4I", hashlib.sha1(password).digest())

    stored, lengths = [bytes(4) + big_endian(word[4:]) for word in words], list(map(len, words))
    inputs = {"prefixes": list(map(big_endian, prefixes))}
    return attack_job(Attack(["m00100_mxx"], stored, lengths, digest_of, len(prefixes), inputs=inputs), size)


def crypt_job(mode: str, crypt: Callable[[bytes, bytes, int], bytes], state_bytes: int, size: Size) -> Job:
    # Eight rounds take each branch of a round both ways. A thousand are md5crypt's, and the fewest of sha512crypt.
    words, rounds = word_list(size), 8 if size is Size.SMALL else 1000

    def digest_of(candidate: Candidate) -> Digest:
        return struct.unpack_from("<4I", crypt(words[candidate.thread], SALT, rounds))

    kernels, lengths = [f"{mode}_{stage}" for stage in ("init", "loop", "comp")], list(map(len, words))
    inputs = {"salt": [SALT_T.pack(SALT, len(SALT))]}
    attack = Attack(kernels, words, lengths, digest_of, rounds=rounds, state_bytes=state_bytes, inputs=inputs)
    return attack_job(attack, size)


def md5crypt(size: Size) -> Job:
    return crypt_job("m00500", crypts.md5crypt, MD5CRYPT_STATE_BYTES, size)


def sha512crypt(size: Size) -> Job:
    return crypt_job("m01800", crypts.sha512crypt, SHA512CRYPT_STATE_BYTES, size)
