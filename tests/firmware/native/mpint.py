"""The prime-field libraries and SHA-2, compiled for the host over a C model of the core."""

import ctypes
from contextlib import contextmanager
from ctypes import byref, c_int8, c_uint, c_uint16, c_uint32, c_uint64, c_void_p
from functools import cache

from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint.montgomery import Action
from litegf.soc.firmware import SOURCES
from tests.firmware.errors import codes
from tests.firmware.native.build import GCC, HERE, compile_for_host

MODEL = HERE / "mpint_model.c"
_FOLDERS = ("csidh", "curves/curve25519", "curves/prime", "fp", "hashes/sha2")
TRACED = [
    *sorted(path for folder in _FOLDERS for path in SOURCES.glob(f"lib/{folder}/*.c")),
    *(SOURCES / name for name in ("drivers/mpint.c", "support/words.c")),
]
UNTRACED = [MODEL, SOURCES / "support/secret.c", *sorted(SOURCES.glob("lib/hashes/sha3/*.c"))]
# A shared library keeps even the one function of SHA-3's that needs `polymul`.
UNUSED = "-Wl,--defsym=lgf_this_soc_lacks_the_polymul_core=0"

RANGE, UNSUPPORTED, BUSY = -1, -3, -4
INVALID_CURVE, COMPOSITE, CANCELLED = codes("CSIDH", "INVALID_CURVE COMPOSITE CANCELLED")
KERNEL_Z = 3

Number = c_uint32 * ops.WORDS
Progress = ctypes.CFUNCTYPE(ctypes.c_bool, c_uint, c_uint)


class Primes(ctypes.Structure):
    _fields_ = (("count", c_uint), ("values", c_uint16 * 74))


class Context(ctypes.Structure):
    _fields_ = (
        ("primes", ctypes.POINTER(Primes)),
        ("field", c_void_p),
        ("seed", ctypes.c_char_p),
        ("progress", Progress),
    )


class LibraryError(Exception):
    pass


@cache
def library():
    gcc = [*GCC, "-fPIC", "-ffunction-sections"]
    commands = [
        [*gcc, "-r", "-o", "traced.o", "-fsanitize-coverage=trace-pc", *TRACED],
        [*gcc, "-shared", "-o", "lib.so", *UNTRACED, "traced.o", UNUSED],
    ]
    loaded = ctypes.CDLL(str(compile_for_host(Mpint(), commands) / "lib.so"))
    c_uint32.in_dll(loaded, "model_watched").value = KERNEL_Z
    return loaded


def words(value):
    return Number.from_buffer_copy(value.to_bytes(ctypes.sizeof(Number), "little"))


def integer(number):
    return int.from_bytes(number, "little")


def check(error):
    if error:
        raise LibraryError(error)


@contextmanager
def field(p):
    state = (c_uint64 * 32)()
    check(library().lgf_fp_open(state, words(p)))
    try:
        yield state
    finally:
        check(library().lgf_fp_close(state))


class Observation:
    """What the model saw inside the `with` block."""

    def __enter__(self):
        self._counts = (c_uint64 * len(Action)).in_dll(library(), "model_counts")
        self._hashes = [c_uint64.in_dll(library(), f"model_{n}") for n in ("trace", "outcomes")]
        for variable in (self._counts, *self._hashes):
            ctypes.memset(byref(variable), 0, ctypes.sizeof(variable))
        return self

    def __exit__(self, *exception):
        self.counts = {op.name: self._counts[Action[op.name.upper()].value] for op in ops.MODULAR}
        self.trace, self.outcomes = (variable.value for variable in self._hashes)


class Csidh:
    def __init__(self, primes=None):
        builtin = Primes.in_dll(library(), "lgf_csidh512")
        self.set = builtin if primes is None else Primes(len(primes), tuple(primes))
        self.primes = self.set.values[: self.set.count]
        p = Number()
        check(library().lgf_csidh_modulus(p, byref(self.set)))
        self.p = integer(p)

    @contextmanager
    def _context(self, seed=None, progress=None):
        with field(self.p) as state:
            callback = Progress(progress) if progress else Progress()
            yield byref(Context(ctypes.pointer(self.set), ctypes.addressof(state), seed, callback))

    def action(self, exponents, peer=None, **options):
        result, key = Number(), (c_int8 * len(self.primes))(*exponents)
        with self._context(**options) as context:
            curve = None if peer is None else words(peer)
            check(library().lgf_csidh_action(context, result, key, curve))
        return integer(result)

    def validate(self, curve):
        with self._context() as context:
            return library().lgf_csidh_validate(context, words(curve))

    def private_key(self, seed):
        key = (c_int8 * len(self.primes))()
        check(library().lgf_csidh_private_key(key, byref(self.set), seed))
        return list(key)
