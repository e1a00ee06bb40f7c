"""Lines as they might be typed: mostly near to good ones, and near to the limits."""

from tests.firmware.native.sanitized import ARENA_BYTES
from tests.firmware.native.shell_reference import BOM, KINDS, LONGEST_WORD, MOST_WORDS, REACH

EXAMPLES = (
    "rs decode qr,n=13,k=9 3132ff3435363738396567c5f6 2,12",
    "rs encode n=7,k=3,poly=b,fcr=1,prim=1,gen=2,dual=0 010203",
    "rs info ccsds,n=255,k=1",
    "bch decode pocsag32 7cd215db",
    "bch encode n=255,k=131,poly=11d 123456789abcdef",
    "bch info ieee802.15.6,n=40,k=28",
    "rs decode aztec10,n=5,k=1 0001001e00d8010003c0 4,0",
    "rs decode qr,n=3,k=1,depth=2 000100000700 4,1",
    "rs info kp4,n=40,k=31,fcr=7",
    "bch decode ccsds-tc ff429a5468e804bf",
    "bch encode n=148,k=96,poly=201b,even=1,mask=5 123456789abcdef",
    "nand decode m=13,t=4,erased=1 fffffeff ffffffffffffff",
    "nand encode m=6,t=3,swap=1,size=2 0102",
    "rs protect qr,n=3,k=1,depth=2 00010203",
    "rs repair aztec10,n=3,k=1 000100060008000000000001",
    "nand repair m=6,t=1,size=2 000100000000",
    "nand protect m=6,t=3,size=1 0102",
    "gf pow 25 1f000102 ff000302",
    "gf clmul ffffffff 12",
    "help rs",
)
NOISE = (
    *(bytes([c]) for c in b"  ,,=_:-+#0019afgxX\t\b\x7f\x1b\x1a\0\x11\x80\xc1\xff"),
    *(b"\x1b[5~", b"\x1b[1;5D", b"\x1bOP", b"\x1b[", "é".encode(), "大\b".encode(), b"q\b", BOM),
    *(b"\x1b[H", b"\x1b[4~", b"\x1b[D\x1b[3~", b"\x1bOD\x1bOC", b"\x17", b"\x15", b"\x0b"),
)


def _hexadecimal(rng, digits):
    text = rng.randbytes(digits // 2 + 1).hex(*rng.choice([(), (), (":",), ("_", 4)]))
    return rng.choice(["", "", "0x", "00"]) + text[2 - digits % 2 :]


def _decimal(rng):
    edge = rng.choice([0, 0, 5, 100, 300, 2**31, 2**32, 2**64])
    return rng.choice(["", "", "", "-", "+", "00"]) + str(edge + rng.randint(-1, 1))


def _argument(rng, kind):
    if rng.random() < 0.03:
        length = rng.choice([LONGEST_WORD, LONGEST_WORD, REACH + 128, rng.randrange(2, 3000)])
        length += rng.randint(-2, 2)
        return rng.choice([rng.randbytes(length).hex()[:length], "12".zfill(length)])
    match kind:
        case "d":
            return _decimal(rng)
        case "i" if rng.random() < 0.05:
            return ",".join("7".zfill(rng.randint(0, 900)) for _ in range(rng.randint(2, 5)))
        case "i":
            return (
                rng.choice([",", " , "]).join(_decimal(rng) for _ in range(rng.randint(0, 5)))
                or "-"
            )
        case "c" | "w":
            return rng.choice(["a", "ad", "add", "added", "add|a", "k = 3"])
    return _hexadecimal(rng, {"s": 6, "h": rng.randint(7, 9)}.get(kind, rng.randint(0, 19))) or "-"


def _command(rng):
    if rng.random() < 0.15:
        return rng.choice(EXAMPLES)
    count = rng.choice([1, 1, 1, 2, 3, rng.randint(0, MOST_WORDS)])
    kinds = "".join(rng.choices(rng.choice([list(KINDS), "lw"]), k=count))
    return rng.choice([" ", " ", "\t", "  "]).join(
        ["take", kinds, *(_argument(rng, k) for k in kinds)]
    )


def typed_line(rng):
    """The keys, without those that end the line."""
    keys = bytearray(_command(rng).encode())
    draw = rng.random()
    if draw < 0.02:
        keys = bytearray(rng.randbytes(rng.randrange(40)).translate(None, b"\r\n\x03"))
    elif draw < 0.04:
        length = rng.randrange(2 * REACH)
        keys += b"0" * length + b"\b" * (length + rng.randint(-2, 2))
    elif draw < 0.06:
        keys = keys.ljust(ARENA_BYTES + rng.choice([rng.randint(-2, 2), rng.randint(-200, 200)]))
    elif draw < 0.07:
        keys += b" " + b"e" * (ARENA_BYTES - len(keys) + rng.choice([-2, -1, 0, 2 * ARENA_BYTES]))
    elif draw < 0.09:
        keys[:0] = BOM
    elif draw < 0.2:
        keys = keys.upper()
    if rng.random() < 0.15:
        keys += "# größe 大小 ".encode() * rng.choice([1, 1, 30])
    for _ in range(rng.choice([0, 0, 1, 1, 2, 4])):
        place = rng.randint(0, len(keys))
        keys[place : place + rng.randint(0, 1)] = rng.choice(NOISE) * rng.choice([0, 1, 1, 1])
    return bytes(keys).lstrip(b"\x1e")  # which would start a checked line
