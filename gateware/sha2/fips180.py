"""The numbers of FIPS 180-4. SHA-256's constants are the high halves of SHA-512's."""

from typing import NamedTuple

BLOCK_WORDS, STATE_WORDS = 16, 8
NARROW_ROUNDS, WIDE_ROUNDS = 64, 80

_PRIMES = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]


def _fraction_of_root(prime: int, degree: int) -> int:
    """Its first 64 bits."""
    root = 0
    for bit in reversed(range(70)):
        if (root | 1 << bit) ** degree <= prime << 64 * degree:
            root |= 1 << bit
    return root % (1 << 64)


ROUND_CONSTANTS = [_fraction_of_root(prime, 3) for prime in _PRIMES]


def initial_state(bits: int) -> bytes:
    """That of SHA-256, SHA-384 or SHA-512, written as a digest."""
    primes = _PRIMES[STATE_WORDS * (bits == 384) :][:STATE_WORDS]
    size = 4 if bits == 256 else 8
    return b"".join(_fraction_of_root(prime, 2).to_bytes(8, "big")[:size] for prime in primes)


class Sigma(NamedTuple):
    """The sum of three rotations to the right, by these amounts in SHA-256 and in SHA-512."""

    narrow: tuple[int, int, int]
    wide: tuple[int, int, int]
    shifts: bool = False  # the third is a shift


BIG_SIGMA_0 = Sigma((2, 13, 22), (28, 34, 39))
BIG_SIGMA_1 = Sigma((6, 11, 25), (14, 18, 41))
SMALL_SIGMA_0 = Sigma((7, 18, 3), (1, 8, 7), shifts=True)
SMALL_SIGMA_1 = Sigma((17, 19, 10), (19, 61, 6), shifts=True)
