"""CCSDS's convolutional codes, randomisers and sync marker."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, cycle

MARKER, MARKER_BITS = 0x1ACFFC1D, 32

# Their taps on the last seven bits, with the newest highest.
GENERATORS = (0o171, 0o133)
CONSTRAINT = 7
STATES = 1 << CONSTRAINT - 1
FREE_DISTANCE = 10


@dataclass(frozen=True)
class Convolution:
    """Every period begins with a bit that sends two symbols. Each other bit sends one."""

    name: str
    rate: str
    sent: tuple[tuple[int, ...], ...]  # for each bit of the period, its generators' numbers
    inverts: bool = False  # the second generator's symbols

    @property
    def word(self) -> str:
        """What the shell calls it."""
        return self.name if len(self.sent) == 1 else self.rate

    @property
    def symbols(self) -> int:
        """In a period."""
        return sum(map(len, self.sent))

    @property
    def is_coded(self) -> bool:
        return self.symbols > len(self.sent)

    @property
    def final_generators(self) -> int:
        """For each bit of the period, from the lowest, the generator that sends its last symbol."""
        return sum(generators[-1] << place for place, generators in enumerate(self.sent))

    def symbols_of(self, bits: int) -> int:
        """How many the first so many bits send."""
        periods, rest = divmod(bits, len(self.sent))
        return periods * self.symbols + sum(map(len, self.sent[:rest]))

    def encode(self, bits: Iterable[int]) -> list[int]:
        """The symbols, from a register of zeros."""
        if not self.is_coded:
            return list(bits)
        register, symbols = 0, []
        for bit, generators in zip(bits, cycle(self.sent)):
            register = register >> 1 | bit << CONSTRAINT - 1
            for number in generators:
                parity = (register & GENERATORS[number]).bit_count() % 2
                symbols.append(parity ^ (self.inverts and number))
        return symbols

    @cached_property
    def check(self) -> tuple[int, ...]:
        """The nearest symbols that add up to a constant, as their ages at the end of a period."""
        sums: dict[int, tuple[int, frozenset[int]]] = {}
        ages = count()
        for bit in count():
            for generator in reversed(self.sent[~bit % len(self.sent)]):
                taps = int(f"{GENERATORS[generator]:0{CONSTRAINT}b}"[::-1], 2) << bit
                symbols = frozenset([next(ages)])
                while taps.bit_length() in sums:
                    other_taps, other_symbols = sums[taps.bit_length()]
                    taps, symbols = taps ^ other_taps, symbols ^ other_symbols
                if not taps:
                    return tuple(sorted(symbols))
                sums[taps.bit_length()] = taps, symbols
        raise AssertionError


def _punctured(*later: int) -> Convolution:
    bits = 1 + len(later)
    return Convolution("ccsds", f"{bits}/{bits + 1}", ((0, 1), *((each,) for each in later)))


# In the order of their numbers on the port.
CONVOLUTIONS = (
    Convolution("ccsds", "1/2", ((0, 1),), inverts=True),
    Convolution("nasa-dsn", "1/2", ((1, 0),), inverts=True),
    _punctured(1),
    _punctured(1, 0),
    _punctured(1, 0, 1, 0),
    _punctured(1, 1, 1, 0, 1, 0),
    Convolution("none", "1/2", ((0,),)),
)
NAMES = tuple(dict.fromkeys(each.name for each in CONVOLUTIONS))
RATES = tuple(dict.fromkeys(each.rate for each in CONVOLUTIONS))
LONGEST_PERIOD = max(len(each.sent) for each in CONVOLUTIONS)


@dataclass(frozen=True)
class Sequence:
    """A randomiser's bits: after `start`, each is the sum of those that came `lags` before it."""

    start: str
    lags: tuple[int, ...]

    def bits(self, length: int) -> list[int]:
        bits = [int(bit) for bit in self.start]
        while len(bits) < length:
            bits.append(sum(bits[-lag] for lag in self.lags) % 2)
        return bits[:length]


# By their periods, in the order of their numbers on the port.
RANDOMISERS = {
    "255": Sequence("11111111", (1, 3, 5, 8)),
    "131071": Sequence("00011100011100011", (3, 17)),
    "none": Sequence("0", (1,)),
}
