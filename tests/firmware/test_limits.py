"""Every command states its limits, and refuses what is just past them before it does any work."""

import re

import pytest

from litegf.gateware.registry import CORES
from litegf.host.transport.shell import CommandError
from litegf.soc.firmware import SOURCES
from tests.sweeps import cases_of, of_bits, zeros

COMMANDS = sorted(
    name
    for path in SOURCES.rglob("*.c")
    for name in re.findall(r"SHELL_COMMAND\(\s*(\w+)", path.read_text())
)
# Cycles for a line, its echo and its refusal: 6 ms at 50 MHz.
AT_ONCE = 300_000


K16, K32 = zeros(16), zeros(32)
# By command: words of its `limits:` lines, a line that is just past them, and the cause given.
PAST_THE_LIMITS = {
    "aes": [
        ("KEY has 16, 24 or 32", f"encrypt {zeros(33)} {K16}", "KEY must have"),
        ("a block and COUNTER have 16", f"decrypt {K16} {zeros(17)}", "partial block"),
        ("a block and COUNTER have 16", f"ctr {K16} {zeros(17)} 00", "COUNTER has the wrong"),
    ],
    "bch": [
        ("3 to 16", "info n=131071,k=11,poly=20009", "poly must have a degree from 3 to 16"),
        ("k < n < 2^m", "info n=32,k=11,poly=25", "n is out of range"),
        ("k < n < 2^m", "info n=31,k=31,poly=25", "k is out of range"),
        ("n - k <= 4096", "info n=4098,k=1,poly=201b", "n - k is out of range"),
        ("k bits to encode", f"encode flex {of_bits(22)}", "the limit is 21"),
        ("n + even + fill to", f"decode flex {of_bits(32)}", "the limit is 31"),
        ("n + even + fill to", f"decode ccsds-tc {of_bits(65)}", "the limit is 64"),
    ],
    "bench": [("a line", "simd simd", "surplus")],
    "csidh": [
        ("up to 74 exponents", ",".join("1" * 75), "more than 74"),
        ("from -5 to 5", "5,-6", "not from -5 to 5"),
        ("A is below p", f"5,5 {'f' * 128}", "below p"),
        ("SEED is 32 bytes", f"key {zeros(33)}", "SEED has the wrong"),
        ("up to 1021", "primes 3,1031 1", "to 1021"),
    ],
    "drbg": [
        ("32 bytes or more", f"256 {zeros(31)} 1", "SEED is too short"),
        ("0 to 65536", f"256 {K32} 65537", "SIZE is out of range"),
    ],
    "ecdh": [
        ("CURVE is one that", "sect999k1 1", "unsupported curve"),
        ("D is from 1", "K-233 0", "at least 1"),
        ("to n - 1", f"K-233 {'f' * 58}", "below the order"),
        ("SEC 1", f"decode K-233 02{zeros(31)}", "POINT must be"),
        ("to n - 1", f"P-256 {'f' * 64}", "below the order"),
        ("SEC 1", f"decode P-384 02{zeros(49)}", "POINT must be"),
    ],
    "ecdsa": [
        ("CURVE is one of", f"sign P-521 1 {K32}", "unsupported curve"),
        ("D is from 1", f"sign P-256 0 {K32}", "at least 1"),
        ("to n - 1", f"sign P-256 {'f' * 64} {K32}", "below the order"),
        ("32, 48 or 64", f"sign P-256 1 {zeros(33)}", "HASH has the wrong"),
        ("SEC 1", f"verify P-256 02{zeros(33)} {K32} 1 1", "POINT must be"),
    ],
    "ed25519": [
        ("SEED and PK are 32", f"public {zeros(33)}", "SEED has the wrong"),
        ("SEED and PK are 32", f"verify {zeros(31)} - {zeros(64)}", "PK has the wrong"),
        ("SIGNATURE is 64", f"verify {K32} - {zeros(65)}", "SIGNATURE has the wrong"),
    ],
    "fec": [
        ("whole blocks", f"encode {zeros(240)}", "not a multiple of 239"),
        ("whole blocks", f"decode {zeros(254)}", "not a multiple of 255"),
        ("a core that takes erasures", f"decode {zeros(255)} 3", "takes no erasures"),
    ],
    "gcm": [
        ("KEY has 16, 24 or 32", f"seal {zeros(33)} 00 - -", "KEY must have"),
        ("TAG 12 to 16", f"open {K16} 00 - - {zeros(11)}", "TAG must have"),
        ("TAG 12 to 16", f"open {K16} 00 - - {zeros(17)}", "TAG must have"),
        ("IV at least 1", f"seal {K16} - - -", "IV must not be empty"),
    ],
    "help": [("a line", "gf gf", "surplus")],
    "hkdf": [("255 digests", "256 00 - - 8161", "SIZE is out of range")],
    "hmac": [("a line", "256 00 00 00", "surplus")],
    "ident": [("a line", "all", "surplus")],
    "image": [("KEY is a public key in DER", f"verify {K32} 00", "KEY must be a public key")],
    "info": [("a line", "all", "surplus")],
    "link": [
        ("KEY has 16, 24 or 32", f"send {zeros(33)} -", "KEY must have"),
        ("whole frames", f"send {K16} {zeros(224)}", "not a multiple of 223"),
        ("and blocks", f"receive {K16} {zeros(254)}", "not a multiple of 255"),
    ],
    "mem_list": [("a line", "all", "surplus")],
    "mem_read": [("as in C", "1000abcd", "must be a 32-bit number")],
    "mem_write": [("as in C", "0x10000000 4294967296", "must be a 32-bit number")],
    "nand": [
        ("m = 5 to 15", "info m=4,t=1", "m must be from 5 to 15"),
        ("m = 5 to 15", "info m=16,t=1", "m must be from 5 to 15"),
        ("t = 1 to 64", "info m=15,t=65", "t must be from 1 to 64"),
        ("m * t < 2^m - 1", "info m=6,t=11", "t must be from 1 to 10 where m is 6"),
        ("fewer than 2^m bits", f"encode m=8,t=1 {zeros(31)}", "the limit is 30"),
        ("room for m * t", f"decode m=13,t=4 00 {zeros(8)}", "ECC has the wrong length"),
    ],
    "radix": [("a line", "full-isa csidh 6", "not from -5 to 5")],
    "reboot": [("a line", "now", "surplus")],
    "rs": [
        ("3 to 16 bits", "info n=3,k=1,poly=7", "poly must have a degree from 3 to 16"),
        ("3 to 16 bits", "info n=131071,k=1,poly=20009", "poly must have a degree from 3 to 16"),
        ("n - k <= 4096", "info n=4098,k=1,poly=201b", "n - k is out of range"),
        ("depth <= 255", "info dvb,depth=256", "depth is out of range"),
        ("1 for m above 8", "info kp4,depth=2", "depth is out of range"),
        ("no erasure twice", f"decode kp4,n=3,k=1 {zeros(6)} 1,1", "repeated"),
        ("k < n < 2^m", "info n=256,k=1,poly=11d", "n is out of range"),
        ("k < n < 2^m", "info n=8,k=8,poly=13", "k is out of range"),
        ("erasures <= n - k", f"decode qr,n=5,k=3 {zeros(5)} 0,1,2", "too many"),
    ],
    "selftest": [("a line", "all", "surplus")],
    "serialboot": [("a line", "now", "surplus")],
    "sha2": [("a line", "256 00 00", "surplus")],
    "x25519": [
        ("32 bytes", zeros(33), "K has the wrong"),
        ("32 bytes", f"{K32} {zeros(31)}", "U has the wrong"),
    ],
}
for core in CORES:
    PAST_THE_LIMITS |= getattr(cases_of(core), "PAST_THE_LIMITS", {})


@pytest.fixture(scope="module")
def general_limits(soc):
    info = soc.command("info")
    return f"limits: {info['line_limit']} characters a line, and {info['arena_bytes']} bytes"


def refusal(soc, line):
    """The cause, and whether it came at once."""
    start = int(soc.command("uptime")["uptime"])
    with pytest.raises(CommandError) as failure:
        soc.command(line)
    cycles = int(soc.command("uptime")["uptime"]) - start
    assert len(failure.value.reply.lines) == 1
    return str(failure.value), cycles < AT_ONCE


@pytest.mark.long_except("aes", "bch", "gcm", "gf", "gf2m", "sha3")
@pytest.mark.parametrize("name", COMMANDS)
def test_limits_are_stated_and_kept(soc, general_limits, name):
    lines = soc.command(f"help {name}").lines
    limits = "\n".join(line for line in lines if line.startswith("limits: "))
    assert general_limits in limits
    for stated, arguments, expected in PAST_THE_LIMITS[name]:
        cause, at_once = refusal(soc, f"{name} {arguments}")
        assert stated in limits and expected in cause and at_once, (arguments, cause)
