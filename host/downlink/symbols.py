"""Files of symbols, as demodulators save them and modulators take them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Soft = NDArray[np.int8]
Bits = NDArray[np.uint8]

# Floats have no scale, so each run of so many gets its own. This median leaves room for noise.
_RUN, _MEDIAN = 4096, 32
_FULL = 127


def check_size(size: int, form: str) -> None:
    if form == "float32" and size % 4:
        raise ValueError("the input ends in part of a float32: is it cut short, or soft8?")


def _soft8(pieces: Iterable[bytes]) -> Iterator[Soft]:
    return (np.frombuffer(piece, np.int8) for piece in pieces)


def _uint8(pieces: Iterable[bytes]) -> Iterator[Soft]:
    return (soft ^ np.int8(-128) for soft in _soft8(pieces))


def _float32(pieces: Iterable[bytes]) -> Iterator[Soft]:
    for piece in pieces:
        check_size(len(piece), "float32")
        # A demodulator may give NaN in silence.
        with np.errstate(invalid="ignore"):
            values = np.nan_to_num(np.frombuffer(piece, "<f4")).astype(np.float64)
        yield np.concatenate([_scaled(values[i : i + _RUN]) for i in range(0, len(values), _RUN)])


def _scaled(values: NDArray[np.float64]) -> Soft:
    sizes = np.abs(values)
    usual = np.median(sizes[sizes > 0]) if sizes.any() else 1
    return (np.sign(values) * np.clip(np.rint(sizes * (_MEDIAN / usual)), 1, _FULL)).astype(np.int8)


def _bits(pieces: Iterable[bytes]) -> Iterator[Soft]:
    """Eight to a byte or one. A few other bytes, such as a header's, don't make a file packed."""
    packed = False
    for piece in pieces:
        values = np.frombuffer(piece, np.uint8)
        packed = packed or bool(np.sum(values > 1) > np.sum(values == 1))
        yield np.where(np.unpackbits(values) if packed else values, _FULL, -_FULL).astype(np.int8)


def _packed(pieces: Iterable[Bits]) -> Iterator[bytes]:
    rest = np.zeros(0, np.uint8)
    for piece in pieces:
        joined = np.concatenate([rest, piece])
        whole, rest = np.split(joined, [len(joined) & ~7])
        yield np.packbits(whole).tobytes()
    yield np.packbits(rest).tobytes()


def _as(zero: float, one: float, kind: str) -> Callable[[Iterable[Bits]], Iterator[bytes]]:
    return lambda pieces: (np.array([zero, one], kind)[bits].tobytes() for bits in pieces)


# Each piece but the last is a multiple of four bytes.
READERS = {"soft8": _soft8, "float32": _float32, "bits": _bits, "uint8": _uint8}
WRITERS = {
    "soft8": _as(-_FULL, _FULL, "i1"),
    "float32": _as(-1, 1, "<f4"),
    "bits": _packed,
    "uint8": _as(0, 255, "u1"),
}


def pairs(pieces: Iterable[Soft]) -> Iterator[Soft]:
    """The same symbols in whole pairs. A zero, which says nothing, completes the last."""
    odd = np.zeros(0, np.int8)
    for piece in pieces:
        joined = np.concatenate([odd, piece])
        even, odd = np.split(joined, [len(joined) & ~1])
        if len(even):
            yield even
    if len(odd):
        yield np.append(odd, np.int8(0))
