import ctypes
import ctypes.util
import itertools
import random
from dataclasses import dataclass

import numpy as np
import pytest
import reedsolo

from litegf.host.bench.lab import firmware_figures
from litegf.host.client import Client
from litegf.host.transport.shell import CommandError
from tests.firmware.errors import codes
from tests.gateware.simd.model import field

pytestmark = pytest.mark.simd_alone

RANGE, LENGTH = -1, -2
UNCORRECTABLE, BAD_ERASURE = codes("CODE", "UNCORRECTABLE BAD_ERASURE")
GUARD = b"\xee"


@dataclass(frozen=True)
class Code:
    n: int
    k: int
    poly: int = 0x11D
    fcr: int = 0
    prim: int = 1
    gen: int = 2

    def __str__(self):
        head = f"n={self.n},k={self.k},poly={self.poly:x}"
        return f"{head},fcr={self.fcr},prim={self.prim},gen={self.gen:x}"

    @property
    def order(self):
        return 1 << self.poly.bit_length() - 1

    @property
    def codec(self):
        """reedsolo keeps its tables in globals, so each use needs a new one."""
        step = int(field(self.poly)(self.gen) ** self.prim)
        bits = self.poly.bit_length() - 1
        return reedsolo.RSCodec(self.n - self.k, self.order - 1, self.fcr, self.poly, step, bits)

    def codeword(self, rng):
        return bytes(self.codec.encode(bytes(rng.randrange(self.order) for _ in range(self.k))))

    def damage(self, rng, codeword, errors, erasures=0):
        """An erased symbol may happen to be right."""
        word, positions = bytearray(codeword), rng.sample(range(self.n), errors + erasures)
        for i, position in enumerate(positions):
            word[position] ^= rng.randrange(i >= erasures, self.order)
        return bytes(word), positions[:erasures]


def distance(a, b):
    return sum(x != y for x, y in zip(a, b, strict=True))


def encode(soc, code, data):
    return soc.command(f"rs encode {code} {bytes(data).hex()}").bytes("codeword")


def decode(soc, code, word, erasures=()):
    reply = soc.command(f"rs decode {code} {word.hex()} {','.join(map(str, erasures))}")
    return reply.bytes("data"), int(reply["errors"])


def call(soc, operation, code, block, *, dual=0, skew=0, depth=1, index=0, erasures=()):
    """The library's return value and buffer, and its syndromes."""
    numbers = (code.n, code.k, code.poly, code.fcr, code.prim, dual, skew, depth, index)
    arguments = f"{','.join(map(str, numbers))} {block.hex()} {bytes(erasures).hex() or '-'}"
    reply = soc.command(f"test_rs {operation} {arguments}")
    buffer = reply.bytes("buffer")
    assert buffer[:skew] + buffer[-4:] == GUARD * (skew + 4)
    return int(reply["code"]), buffer[skew:-4], reply.bytes("syndromes")


def check_code(soc, code, rng):
    codeword, parity = code.codeword(rng), code.n - code.k
    assert encode(soc, code, codeword[: code.k]) == codeword
    erased = rng.randint(1, parity)
    for errors, erasures in ((parity // 2, 0), ((parity - erased) // 2, erased)):
        word, positions = code.damage(rng, codeword, errors, erasures)
        assert decode(soc, code, word, positions) == (codeword[: code.k], distance(word, codeword))


def random_code(rng, longest):
    poly = rng.choice([0xB, 0xD, 0x13, 0x19, 0x25, 0x43, 0x89, 0x11D, 0x12D, 0x187])
    order = (1 << poly.bit_length() - 1) - 1
    n = rng.randint(2, min(order, longest))
    prim = rng.choice([step for step in (1, 2, 4, 11, 13) if step < order])
    return Code(n, rng.randint(1, n - 1), poly, rng.randrange(order), prim)


CODES = [
    Code(7, 3, 0xB, fcr=1),
    Code(2, 1, 0xB),
    Code(15, 1, 0x13, fcr=14, prim=7),
    Code(31, 26, 0x25, fcr=3),
    Code(40, 23, 0x43, prim=5),
    Code(60, 27, 0x89, fcr=120),
    *(Code(n, k) for n, k in ((53, 13), (59, 18), (76, 27), (80, 16), (87, 22))),
    Code(20, 12, 0x11B, gen=3),
    Code(255, 239),
]


@pytest.mark.parametrize("code", CODES, ids=str)
def test_agrees_with_reedsolo(either_soc, code):
    check_code(either_soc, code, random.Random(code.n))


@pytest.mark.long
def test_random_codes(soc):
    rng = random.Random(1)
    for _ in range(15):
        check_code(soc, random_code(rng, 45), rng)


@pytest.mark.long
@pytest.mark.parametrize("k", [1, 3, 127, 254])
def test_the_longest_codes(either_soc, k):
    check_code(either_soc, Code(255, k), random.Random(k))


@pytest.mark.long
def test_many_random_codes(either_soc):
    rng = random.Random(2)
    for _ in range(150):
        check_code(either_soc, random_code(rng, 255), rng)


def test_syndromes_agree_with_galois(soc):
    code, rng = Code(30, 11, fcr=5, prim=2), random.Random(3)
    gf, codeword = field(code.poly), code.codeword(rng)
    word, _ = code.damage(rng, codeword, 3)
    roots = [gf(2) ** (code.prim * (code.fcr + i)) for i in range(code.n - code.k)]
    values = [(gf(list(word[::-1])) * root ** np.arange(code.n)).sum() for root in roots]
    assert call(soc, "syndromes", code, word) == (0, word, bytes(map(int, values)))
    assert call(soc, "syndromes", code, codeword) == (0, codeword, bytes(len(roots)))


G709_GENERATOR = bytes([1, 59, 13, 104, 189, 68, 209, 30, 8, 163, 65, 41, 229, 98, 50, 36, 59])
QR_HELLO_WORLD = [32, 91, 11, 120, 209, 114, 220, 77, 67, 64, 236, 17, 236, 17, 236, 17]


@pytest.mark.parametrize(
    "code, data, parity",
    [
        # The parity of the data 1 is the generator, which DVB and G.709 share.
        ("dvb", bytes(187) + b"\1", G709_GENERATOR[1:]),
        ("g709", bytes(238) + b"\1", G709_GENERATOR[1:]),
        # "HELLO WORLD" as a version 1-M symbol, and ZXing's Data Matrix test, "123456".
        ("qr,n=26,k=16", QR_HELLO_WORLD, [196, 35, 39, 119, 235, 215, 231, 226, 93, 23]),
        ("datamatrix,n=8,k=3", [142, 164, 186], [114, 25, 5, 88, 102]),
        # ZXing's Aztec tests.
        ("aztec-mode,n=7,k=2", [5, 6], [3, 2, 11, 11, 7]),
        (
            "aztec6,n=21,k=10",
            bytes.fromhex("093201292f022725011b"),
            bytes.fromhex("2c020d0d0a162809220a14"),
        ),
        # The two conventions for the first root: reedsolo's, then MATLAB's.
        ("n=13,k=9,poly=11d,fcr=0,prim=1", b"123456789", bytes.fromhex("6567c5f6")),
        ("N=13,K=9,POLY=0x11D,FCR=1", b"123456789", bytes.fromhex("8a1414b3")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_published_codewords(soc, code, data, parity):
    assert encode(soc, code, data) == bytes(data) + bytes(parity)


def test_info_prints_a_code_that_can_be_typed_back(soc):
    reply = soc.command("rs info ccsds")
    assert reply["code"] == "n=255,k=223,poly=187,fcr=112,prim=11,gen=2,dual=1"
    assert reply["generator"].startswith("015b7f56101e0deb")
    assert soc.command(f"rs info {reply['code']}") == reply


def libfec_codeword(encoder, data):
    name = ctypes.util.find_library("fec")
    if not name:
        pytest.skip("libfec is missing: install libfec-dev")
    parity = ctypes.create_string_buffer(32)
    getattr(ctypes.CDLL(name), encoder)(data, parity, 223 - len(data))
    return data + parity.raw


@pytest.mark.parametrize(
    "name, encoder, k",
    [("ccsds-dual", "encode_rs_ccsds", 223), ("ccsds-conventional,n=73,k=41", "encode_rs_8", 41)],
)
def test_ccsds_agrees_with_libfec(either_soc, name, encoder, k):
    rng = random.Random(k)
    codeword = libfec_codeword(encoder, rng.randbytes(k))
    assert encode(either_soc, name, codeword[:k]) == codeword
    word, erasures = Code(k + 32, k).damage(rng, codeword, 13, 6)
    assert decode(either_soc, name, word, erasures) == (codeword[:k], distance(word, codeword))


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 5, 8])
def test_ccsds_interleaving(soc, depth):
    rng, code = random.Random(depth), Code(35, 3, 0x187, 112, 11)
    codewords = [libfec_codeword("encode_rs_ccsds", rng.randbytes(code.k)) for _ in range(depth)]
    block = bytes(itertools.chain(*zip(*codewords, strict=True)))
    data = block[: code.k * depth].ljust(len(block), b"?")
    assert call(soc, "encode", code, data, dual=1, depth=depth)[:2] == (0, block)
    word = bytearray(block)
    word[depth - 1 :: depth], _ = code.damage(rng, codewords[-1], 16)
    reply = call(soc, "decode", code, word, dual=1, depth=depth, index=depth - 1)
    assert reply[:2] == (16, block)


@pytest.mark.parametrize("code", [Code(13, 8), Code(30, 3), Code(44, 9, 0x43)], ids=str)
def test_an_interleaved_block_is_taken_as_it_is_sent(soc, code):
    rng, depth = random.Random(code.n), 3
    codewords = [code.codeword(rng) for _ in range(depth)]
    block = bytes(itertools.chain(*zip(*codewords, strict=True)))
    assert encode(soc, f"{code},depth={depth}", block[: code.k * depth]) == block
    # A burst that only erasures can repair, since it takes all the parity of each codeword.
    burst = list(range(4, 4 + depth * (code.n - code.k)))
    word = bytes(symbol ^ (i in burst) for i, symbol in enumerate(block))
    assert Client(soc).rs_correct(f"{code},depth={depth}", word, burst) == (block, burst)


def test_the_reply_has_the_codeword_and_what_changed(soc):
    reply = soc.command("rs decode qr,n=13,k=9 3100333435363738396567c500 0,1")
    assert (reply["codeword"], reply["positions"]) == ("3132333435363738396567c5f6", "1,12")
    assert soc.command(f"rs decode qr,n=13,k=9 {reply['codeword']}")["positions"] == "-"


@pytest.mark.parametrize("skew", range(4))
def test_any_alignment(soc, skew):
    rng = random.Random(skew)
    for code in (Code(14 + skew, 9 + skew), Code(10, 8 + skew % 2)):
        codeword = code.codeword(rng)
        data = codeword[: code.k].ljust(code.n, b"?")
        assert call(soc, "encode", code, data, skew=skew)[:2] == (0, codeword)
        word, erasures = code.damage(rng, codeword, 0, 1)
        assert call(soc, "decode", code, word, skew=skew, erasures=erasures)[1] == codeword


@pytest.mark.long_except("n=6,*")
@pytest.mark.parametrize("code", [Code(7, 3, 0xB), Code(6, 3, 0xD, fcr=2)], ids=str)
def test_success_is_exactly_a_codeword_within_the_radius(soc, code):
    rng, codec, outcomes = random.Random(4), code.codec, set()
    codewords = [bytes(codec.encode(bytes(data))) for data in itertools.product(range(8), repeat=3)]
    for _ in range(40):
        word = bytes(rng.randrange(8) for _ in range(code.n))
        erasures = rng.sample(range(code.n), rng.choice([0, 0, 1, 2, 3, 5]))
        kept = [i for i in range(code.n) if i not in erasures]
        near = [
            codeword
            for codeword in codewords
            if 2 * sum(word[i] != codeword[i] for i in kept) + len(erasures) <= code.n - code.k
        ]
        wanted = (distance(word, near[0]), near[0]) if near else (UNCORRECTABLE, word)
        assert call(soc, "decode", code, word, erasures=erasures)[:2] == wanted
        outcomes.add(bool(near))
    assert outcomes == {False, True}


@pytest.mark.parametrize(
    "operation, word, arguments, error",
    [
        ("encode", "01020807070707", {}, RANGE),
        ("decode", "01020300000008", {}, RANGE),
        ("syndromes", "01020300000008", {}, RANGE),
        ("encode", "01020307070707", {"depth": 0}, LENGTH),
        ("decode", "01000000000000", {"index": 1}, LENGTH),
        ("decode", "01000000000000", {"erasures": [7]}, BAD_ERASURE),
        ("decode", "01000000000000", {"erasures": [0, 3, 0]}, BAD_ERASURE),
    ],
)
def test_a_refused_call_changes_nothing(soc, operation, word, arguments, error):
    word = bytes.fromhex(word)
    assert call(soc, operation, Code(7, 3, 0xB), word, **arguments) == (error, word, bytes(4))


@pytest.mark.parametrize(
    "command, cause",
    [
        ("info n=20,k=12,poly=11b", "gen 2 is not a primitive"),
        ("info n=7,k=3,poly=b,gen=9", "gen 9 is not a primitive"),
        ("info n=7,k=3,poly=11c", "reducible"),
        ("info n=3,k=1,poly=7", "degree from 3 to 16"),
        ("info n=8,k=3,poly=b", "k < n <= 7"),
        ("info dvb,k=204", "k < n <= 255"),
        ("info dvb,n=256", "n is out of range"),
        ("info dvb,prim=3", "order of n"),
        ("info dvb,prim=0", "order of n"),
        ("info n=7,k=3,poly=b,fcr=8", "fcr"),
        ("info kp4,fcr=1024", "fcr is out of range"),
        ("info kp4,prim=1024", "prim is out of range"),
        ("info kp4,prim=3", "bad prim"),
        ("info kp4,gen=10002", "gen 10002 is not a primitive"),
        ("info kp4,n=66080", "n is out of range: .* 1023"),
        ("info kp4,dual=1", "poly=187"),
        ("info dvb,pad=1", "pad must be start or end"),
        ("info dvb,n=30,k=20,prim=3,pad=end", "bad prim"),
        ("info n=12,k=9,poly=11d,mask=1969696", "mask is out of range"),
        ("info n=7,k=3,poly=b,mask=8", "mask is out of range"),
        ("info kp4,mask=400", "mask is out of range"),
        ("info dvb,depth=0", "depth is out of range"),
        ("encode kp4,n=3,k=1 01", "DATA has the wrong length"),
        ("encode kp4,n=3,k=1 0400", "symbol of DATA is out of range"),
        ("decode kp4,n=3,k=1 000000000400", "symbol of WORD is out of range"),
        ("decode kp4,n=3,k=1 000000000000 3", "out of range"),
        ("info dvb,dual=1", "poly=187"),
        ("info qr", "needs n"),
        ("info n=7,k=3", "needs poly"),
        ("info dvd", "unknown code"),
        ("info dvb,t=8", "unknown key 't'"),
        ("info dvb,k=9,k=9", "twice"),
        ("info dvb,", "key=value"),
        ("encode n=7,k=3,poly=b 0102", "DATA"),
        ("encode n=7,k=3,poly=b 010208", "out of range"),
        ("decode n=7,k=3,poly=b 000000000000", "WORD"),
        ("decode n=7,k=3,poly=b 00000000000000 1,1", "repeated"),
        ("decode n=7,k=3,poly=b 00000000000000 7", "out of range"),
        ("decode n=7,k=3,poly=b 00000000000000 0,1,2,3,4", "uncorrectable"),
        ("decode n=7,k=3,poly=b 00000000000000 1 2", "argument"),
    ],
)
def test_bad_input(soc, command, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(f"rs {command}")


def test_the_benchmark_agrees_with_portable_c(default_soc):
    assert "rs_decode_c" in firmware_figures(default_soc, "rs")
