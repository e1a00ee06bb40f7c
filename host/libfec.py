"""Phil Karn's libfec, which the tests and the benchmarks compare the convolutional code with."""

import ctypes
import ctypes.util
from functools import cache

import numpy as np
from numpy.typing import NDArray

# Its polynomials, by `channel`'s names. A negative one's symbols are inverted.
POLYNOMIALS = {"ccsds": (0x4F, -0x6D), "nasa-dsn": (-0x6D, 0x4F), "punctured": (0x4F, 0x6D)}
_TAIL = 6


@cache
def library() -> ctypes.CDLL | None:
    name = ctypes.util.find_library("fec")
    return ctypes.CDLL(name) if name else None


def viterbi(soft: NDArray[np.int8], convention: str = "ccsds") -> NDArray[np.uint8]:
    """The bits of whole pairs of symbols, from a register of zeros. An erased symbol is 0."""
    fec, bits = library(), len(soft) // 2
    assert fec
    fec.create_viterbi27.restype = ctypes.c_void_p
    decoder = ctypes.c_void_p(fec.create_viterbi27(bits))
    fec.set_viterbi27_polynomial((ctypes.c_int * 2)(*POLYNOMIALS[convention]))
    fec.init_viterbi27(decoder, 0)
    # Erasures in place of a tail let it end in the best state.
    symbols = (soft.view(np.uint8) ^ 0x80).tobytes() + b"\x80" * 2 * _TAIL
    fec.update_viterbi27_blk(decoder, symbols, bits + _TAIL)
    data = ctypes.create_string_buffer(-(-bits // 8))
    fec.chainback_viterbi27(decoder, data, bits, 0)
    fec.delete_viterbi27(decoder)
    return np.unpackbits(np.frombuffer(data.raw, np.uint8))[:bits]
