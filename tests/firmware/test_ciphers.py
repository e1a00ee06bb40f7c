import random
from itertools import pairwise

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from litegf.host.bench.lab import firmware_figures
from litegf.host.transport.shell import CommandError
from tests.firmware.errors import codes
from tests.nist_aes import vectors

LENGTH = -2
FORGED, OUT_OF_ORDER = codes("GCM", "FORGED OUT_OF_ORDER")
KEY, IV = bytes(range(16)), bytes(range(12))
KEY_BITS = [128, 192, 256]


def test_without_aesgcm_the_library_takes_simd(simd_soc):
    assert simd_soc.command("info")["gcm_backend"] == "simd"


@pytest.fixture(params=["soc", "simd_soc"])
def each_core(request):
    """CTR and GCM run on `aesgcm` in the default SoC."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["soc", "bus_soc", "simd_soc", "simd_bus_soc"])
def each_path(request):
    return request.getfixturevalue(request.param)


def line(command, *arguments):
    return " ".join([command, *(argument.hex() or "-" for argument in arguments)])


def step(soc, name, data=b"", skew=0):
    reply = soc.command(line(f"test_cipher {name} {skew}", data))
    buffer = reply.bytes("buffer")
    assert buffer[:skew] + buffer[-4:] == b"\xee" * (skew + 4)
    return int(reply["code"]), buffer[skew:-4]


def run(soc, name, data=b"", skew=0):
    code, result = step(soc, name, data, skew)
    assert code == 0
    return result


def in_pieces(soc, name, data, rng):
    cuts = [0, *sorted(rng.randint(0, len(data)) for _ in range(3)), len(data)]
    pieces = [data[start:end] for start, end in pairwise(cuts)]
    return b"".join(run(soc, name, piece, rng.randrange(4)) for piece in pieces)


def check_ecb(soc, case):
    source, target = case["plaintext"], case["ciphertext"]
    if case["section"] == "DECRYPT":
        source, target = target, source
    assert soc.command(line(f"aes {case['section']}", case["key"], source)).bytes() == target


def check_gcm(soc, case):
    """The shell takes the usual tags, and the streaming calls take the short ones too."""
    key, iv, aad, ciphertext, tag = (case[name] for name in ("key", "iv", "aad", "ct", "tag"))
    if len(tag) < 12:
        for name, data in (("key", key), ("start", iv), ("aad", aad), ("authenticate", ciphertext)):
            run(soc, name, data)
        assert step(soc, "verify", tag)[0] == (FORGED if case["fail"] else 0)
        assert case["fail"] or run(soc, "decrypt", ciphertext) == case["pt"]
    elif case["fail"]:
        with pytest.raises(CommandError, match="wrong tag") as error:
            soc.command(line("gcm open", key, iv, aad, ciphertext, tag))
        assert list(error.value.reply) == ["error"]
    else:
        sealed = soc.command(line("gcm seal", key, iv, aad, case["pt"]))
        assert (sealed.bytes("ciphertext"), sealed.bytes("tag")[: len(tag)]) == (ciphertext, tag)
        opened = soc.command(line("gcm open", key, iv, aad, ciphertext, tag))
        assert opened.bytes("plaintext") == case["pt"]


def ecb_cases(bits):
    kinds = ("GFSbox", "KeySbox", "VarKey", "VarTxt", "MMT")
    return [case for kind in kinds for case in vectors(f"ECB/ECB{kind}{bits}.rsp")]


@pytest.mark.long_except("cfu-128")
@pytest.mark.parametrize("bits", KEY_BITS)
def test_nist_blocks(either_soc, bits):
    for case in ecb_cases(bits)[::97] + vectors(f"ECB/ECBMMT{bits}.rsp")[2::10]:
        check_ecb(either_soc, case)


@pytest.mark.long_except("soc-128", "simd_soc-*")
@pytest.mark.parametrize("bits", KEY_BITS)
def test_nist_gcm(each_path, bits):
    for case in random.Random(bits).sample(vectors(f"GCM/gcmDecrypt{bits}.rsp"), 6):
        check_gcm(each_path, case)


@pytest.mark.long
@pytest.mark.parametrize("bits", KEY_BITS)
def test_more_of_nists_files(each_path, bits):
    for case in ecb_cases(bits):
        check_ecb(each_path, case)
    # Each set of lengths has 15 cases, so this takes one from every third.
    for name in ("gcmDecrypt", "gcmEncryptExtIV"):
        for case in vectors(f"GCM/{name}{bits}.rsp")[::46]:
            check_gcm(each_path, case)


@pytest.mark.parametrize("bits", KEY_BITS)
def test_rfc_3686_ctr(each_path, bits):
    case = vectors(f"CTR/aes-{bits}-ctr.txt")[-1]
    reply = each_path.command(line("aes ctr", case["key"], case["iv"], case["plaintext"]))
    assert reply.bytes() == case["ciphertext"]


@pytest.mark.long_except("soc-12", "simd_soc-*")
@pytest.mark.parametrize("ones", [4, 8, 12, 16])
def test_a_ctr_stream_carries_through_the_whole_counter(each_core, ones):
    rng = random.Random(ones)
    counter, data = rng.randbytes(16 - ones) + b"\xff" * ones, rng.randbytes(50)
    run(each_core, "key", KEY, ones % 3)
    run(each_core, "counter", counter, 1)
    wanted = Cipher(algorithms.AES(KEY), modes.CTR(counter)).encryptor().update(data)
    assert in_pieces(each_core, "ctr", data, rng) == wanted


@pytest.mark.parametrize("skew", range(4))
def test_blocks_in_place_at_any_alignment(each_core, skew):
    data = random.Random(skew).randbytes(32)
    wanted = Cipher(algorithms.AES(KEY), modes.ECB()).encryptor().update(data)
    run(each_core, "key", KEY)
    assert run(each_core, "blocks", data, skew) == wanted
    assert run(each_core, "inverse", wanted, skew) == data
    assert step(each_core, "blocks", data[:31], skew) == (LENGTH, data[:31])


@pytest.mark.long_except("soc-17", "simd_soc-1?")
@pytest.mark.parametrize("size", [0, 1, 15, 16, 17, 31, 32, 33, 49])
def test_gcm_streams_round_block_boundaries(each_core, size):
    """Between any two calls, the test command gives the core another field and matrix."""
    rng = random.Random(size)
    iv, aad, text = (rng.randbytes(n) for n in (size + 8, (33 - size) % 35, size))
    sealed = AESGCM(KEY).encrypt(iv, text, aad)
    ciphertext, tag = sealed[:size], sealed[size:][: rng.choice([4, 8, 12, 13, 16])]
    run(each_core, "key", KEY)
    run(each_core, "start", iv, size % 4)
    in_pieces(each_core, "aad", aad, rng)
    assert in_pieces(each_core, "encrypt", text, rng) == ciphertext
    assert run(each_core, "finish", bytes(len(tag)), 1) == tag
    run(each_core, "start", iv)
    run(each_core, "aad", aad)
    in_pieces(each_core, "authenticate", ciphertext, rng)
    run(each_core, "verify", tag, 2)
    assert in_pieces(each_core, "decrypt", ciphertext, rng) == text


@pytest.mark.long
@pytest.mark.parametrize("skew", range(4))
def test_long_pieces_at_any_alignment(each_core, skew):
    """On `aesgcm` these go by DMA. A CTR stream comes in between the pieces of a GCM stream."""
    rng = random.Random(skew)
    iv, aad, text = rng.randbytes(12), rng.randbytes(230 + skew), rng.randbytes(450 + skew)
    sealed = AESGCM(KEY).encrypt(iv, text, aad)
    counting = Cipher(algorithms.AES(KEY), modes.CTR(b"\xff" * 16)).encryptor()
    for name, data in (("key", KEY), ("counter", b"\xff" * 16), ("start", iv), ("aad", aad)):
        run(each_core, name, data, skew)
    for start, end in ((0, 5), (5, 230), (230, len(text))):
        assert run(each_core, "encrypt", text[start:end], skew) == sealed[start:end]
        assert run(each_core, "ctr", text[start:end], skew) == counting.update(text[start:end])
    assert run(each_core, "finish", bytes(16)) == sealed[-16:]
    for name, data in (("start", iv), ("aad", aad), ("authenticate", sealed[:-16])):
        run(each_core, name, data, skew)
    run(each_core, "verify", sealed[-16:])
    assert run(each_core, "decrypt", sealed[:-16], skew) == text

    header = bytes(range(13))
    sealed = AESGCM(KEY).encrypt(header, text, header)
    message = run(each_core, "seal", bytes(16) + header + text, skew)
    assert message == sealed[-16:] + header + sealed[:-16]
    assert run(each_core, "open", message, skew)[29:] == text


@pytest.mark.long_except("soc-0")
@pytest.mark.parametrize("seed", range(6))
def test_short_and_long_pieces_in_any_order(each_core, seed):
    """On `aesgcm`, short pieces wait in a buffer, and long ones take its counter back."""
    rng = random.Random(seed)
    sizes = [rng.choice([1, 16, 20, 100, 240, 255]) for _ in range(8)] + [256, 3, 16, 301, 0, 255]
    sizes = [*sizes[seed:], *sizes[:seed]] if seed % 2 else [16, 240, 255, 1, *sizes[6:]]
    pieces, counter = [rng.randbytes(size) for size in sizes], b"\xff" * 15 + b"\xe0"
    iv, aad = rng.randbytes(12 + seed % 2 * 9), pieces[: 1 + 3 * seed]
    sealed = AESGCM(KEY).encrypt(iv, b"".join(pieces), b"".join(aad))
    counting = Cipher(algorithms.AES(KEY), modes.CTR(counter)).encryptor()

    def start():
        run(each_core, "start", iv)
        for piece in aad:
            run(each_core, "aad", piece)

    run(each_core, "key", KEY)
    run(each_core, "counter", counter)
    assert all(run(each_core, "ctr", each, seed % 4) == counting.update(each) for each in pieces)
    start()
    hidden = [run(each_core, "encrypt", piece, seed % 3) for piece in pieces]
    assert b"".join(hidden) + run(each_core, "finish", bytes(16)) == sealed
    start()
    for piece in hidden:
        run(each_core, "authenticate", piece, seed % 3)
    run(each_core, "verify", sealed[-16:])
    assert [run(each_core, "decrypt", piece, seed % 4) for piece in hidden] == pieces


def test_gcms_counter_wraps_within_32_bits(each_core):
    """A 16-byte IV hashes to IV * H^2 + length * H, so it can be solved for any first counter."""

    def multiply(a, b):
        product = 0
        for bit in range(127, -1, -1):
            product ^= a * (b >> bit & 1)
            a = a >> 1 ^ (a & 1) * (0xE1 << 120)
        return product

    zero = Cipher(algorithms.AES(KEY), modes.ECB()).encryptor().update(bytes(16))
    power, inverse = int.from_bytes(zero, "big"), 1 << 127
    for _ in range(127):
        power = multiply(power, power)
        inverse = multiply(inverse, power)
    iv = multiply(multiply(0xFFFF_FFFE, inverse) ^ 128, inverse).to_bytes(16, "big")
    ciphertext = each_core.command(line("gcm seal", KEY, iv, b"", bytes(32))).bytes("ciphertext")
    assert ciphertext == AESGCM(KEY).encrypt(iv, bytes(32), b"")[:32]
    assert ciphertext[16:] == zero
    run(each_core, "key", KEY)
    run(each_core, "start", iv)
    assert b"".join(run(each_core, "encrypt", bytes(16)) for _ in range(2)) == ciphertext


def test_a_wrong_tag_releases_nothing(each_path):
    run(each_path, "key", KEY)
    message = run(each_path, "seal", bytes(16) + bytes(range(13 + 20)))
    assert run(each_path, "open", message)[29:] == bytes(range(13, 33))
    for position in (0, 15, 16, 29, 48):
        forged = bytearray(message)
        forged[position] ^= 0x80
        assert step(each_path, "open", forged) == (FORGED, forged)


@pytest.mark.long_except("soc-4", "simd_soc-1?")
@pytest.mark.parametrize("size", [4, 8, 12, 13, 14, 15, 16])
def test_a_tag_of_any_size_is_compared_to_its_last_byte(each_core, size):
    """Aligned tags are compared in words and then bytes, and others in bytes alone."""
    tag = AESGCM(KEY).encrypt(IV, b"", b"")[:size]
    run(each_core, "key", KEY)
    aligned = range(size) if size == 15 else [size - 1]
    for position, skew in [*((position, 0) for position in aligned), (0, 1), (size - 1, 1)]:
        forged = bytearray(tag)
        forged[position] ^= 1 << position % 8
        run(each_core, "start", IV)
        assert step(each_core, "verify", forged, skew)[0] == FORGED, (position, skew)
    run(each_core, "start", IV)
    run(each_core, "verify", tag)


@pytest.mark.long_except("simd_soc")
def test_a_stream_refuses_calls_out_of_order(each_core):
    sealed = AESGCM(KEY).encrypt(IV, b"text", b"")
    script = [
        ("key", KEY, 0),
        ("start", b"", LENGTH),
        ("start", IV, 0),
        ("decrypt", sealed[:4], OUT_OF_ORDER),
        ("authenticate", sealed[:4], 0),
        ("decrypt", sealed[:4], OUT_OF_ORDER),
        ("aad", b"late", OUT_OF_ORDER),
        ("encrypt", b"text", OUT_OF_ORDER),
        ("finish", bytes(16), OUT_OF_ORDER),
        *(("verify", sealed[4:].ljust(17)[:size], LENGTH) for size in (0, 3, 11, 17)),
        ("verify", sealed[4:], 0),
        ("decrypt", sealed[:5], LENGTH),
        ("start", IV, 0),
        ("authenticate", sealed[:4], 0),
        ("verify", bytes(16), FORGED),
        ("verify", sealed[4:], OUT_OF_ORDER),
        ("decrypt", sealed[:4], OUT_OF_ORDER),
        ("start", IV, 0),
        ("near_limit", bytes(4), 0),
        ("encrypt", bytes(5), LENGTH),
        ("authenticate", bytes(4), 0),
    ]
    for name, data, code in script:
        assert step(each_core, name, data) == (code, data), name


@pytest.mark.long_except("soc-seal-250", "simd_soc-*")
@pytest.mark.parametrize(
    "name, size",
    [
        *(("key", 32), ("blocks", 16), ("inverse", 16), ("seal", 50), ("seal", 250), ("open", 50)),
        *(("ctr", 21), ("start", 20), ("encrypt", 37), ("finish", 16)),
    ],
)
def test_no_secret_stays_on_the_stack(each_path, name, size):
    stacks = set()
    for fill in (0x11, 0xC7):
        data = bytes([fill]) * size
        for before in ("key", "counter", "start"):
            run(each_path, before, bytes([fill]) * 16)
        stacks.add(each_path.command(line(f"test_cipher {name} 1", data) + " stack")["stack"])
    (stack,) = stacks
    assert int(stack, 16), "the call's frames lie elsewhere"


def test_a_finished_stream_is_wiped(each_core):
    for name, data in (("key", KEY), ("start", IV), ("encrypt", b"text")):
        run(each_core, name, data)
    assert not any(
        each_core.command(line("test_cipher finish 0", bytes(16)) + " stack").bytes("stream")
    )


@pytest.mark.long_except("simd_soc-*")
@pytest.mark.parametrize(
    "command, sizes",
    [
        ("aes encrypt", (16, 16)),
        ("aes decrypt", (32, 16)),
        ("aes ctr", (24, 16, 20)),
        ("gcm seal", (16, 13, 3, 20)),
        ("gcm seal", (32, 12, 0, 203)),
    ],
)
def test_cycles_do_not_depend_on_secrets(each_path, command, sizes):
    fills = (bytes, lambda size: b"\xff" * size, random.Random(1).randbytes)
    lines = [line(command, *map(fill, sizes)) for fill in fills]
    each_path.command(lines[0])  # warms the caches
    assert len({each_path.command(each).cycles for each in lines}) == 1


@pytest.mark.parametrize(
    "command, sizes, cause",
    [
        ("aes encrypt", (15, 16), "KEY must have 16, 24 or 32"),
        ("aes decrypt", (16, 17), "partial block"),
        ("aes ctr", (16, 12, 1), "COUNTER"),
        ("aes encrypt", (16,), "BLOCKS"),
        ("gcm seal", (0, 12, 0, 0), "KEY must have"),
        ("gcm seal", (16, 0, 0, 0), "IV must not be empty"),
        ("gcm seal", (16, 12, 0, 0, 16), "argument"),
        ("gcm open", (16, 12, 0, 0, 8), "TAG must have 12 to 16"),
        ("gcm open", (16, 12, 0, 0, 17), "TAG must have 12 to 16"),
    ],
)
def test_bad_input(soc, command, sizes, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(line(command, *map(bytes, sizes)))


@pytest.mark.long_except("aes")
@pytest.mark.parametrize("name", ["aes", "gcm"])
def test_the_benchmark_agrees_with_portable_c(soc, name):
    assert any(figure.endswith("_c") for figure in firmware_figures(soc, name))
