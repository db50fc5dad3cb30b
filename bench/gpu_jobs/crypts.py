"""The digests of Unix's md5crypt and sha512crypt, before their encoding as text, for any number of rounds."""

import hashlib


def repeated(data: bytes, length: int) -> bytes:
    return (data * (length // len(data) + 1))[:length]


def low_bits_first(number: int) -> list[bool]:
    return [bool(number >> position & 1) for position in range(number.bit_length())]


def stretched(algorithm: str, digest: bytes, password: bytes, salt: bytes, rounds: int) -> bytes:
    for number in range(rounds):
        first, last = (password, digest) if number % 2 else (digest, password)
        middle = (salt if number % 3 else b"") + (password if number % 7 else b"")
        digest = hashlib.new(algorithm, first + middle + last).digest()
    return digest


def md5crypt(password: bytes, salt: bytes, rounds: int) -> bytes:
    alternate = hashlib.md5(password + salt + password).digest()
    by_length = b"".join(b"\0" if bit else password[:1] for bit in low_bits_first(len(password)))
    start = hashlib.md5(password + b"$1$" + salt + repeated(alternate, len(password)) + by_length).digest()
    return stretched("md5", start, password, salt, rounds)


def sha512crypt(password: bytes, salt: bytes, rounds: int) -> bytes:
    alternate = hashlib.sha512(password + salt + password).digest()
    by_length = b"".join(alternate if bit else password for bit in low_bits_first(len(password)))
    start = hashlib.sha512(password + salt + repeated(alternate, len(password)) + by_length).digest()
    derived_password = repeated(hashlib.sha512(password * len(password)).digest(), len(password))
    derived_salt = repeated(hashlib.sha512(salt * (16 + start[0])).digest(), len(salt))
    return stretched("sha512", start, derived_password, derived_salt, rounds)
