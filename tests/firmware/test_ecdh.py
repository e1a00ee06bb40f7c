"""ECDH on the simulated SoC, against OpenSSL and NIST's files."""

import random
import re
from dataclasses import replace

import cryptography_vectors
import pytest

from litegf.gateware.catalogue.curves import CURVES
from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.simd import Simd
from litegf.host.bench.lab import Lab
from litegf.host.transport.shell import CommandError
from litegf.soc.presets import default_preset
from tests import openssl
from tests.firmware.errors import ERRORS
from tests.gf2m_model import inverse, multiply

NAMED = {name: curve for curve in CURVES for name in (curve.name, curve.nist_name) if name}
SMALL, K163, K233 = NAMED["sect113r1"], NAMED["K-163"], NAMED["K-233"]
NIST = [curve for curve in CURVES if curve.nist_name]


def curves(every, *, quick=571):
    """Those up to degree `quick` run in `make test`."""
    return pytest.mark.parametrize(
        "curve",
        [
            pytest.param(c, id=c.name, marks=[pytest.mark.long] if c.degree > quick else [])
            for c in every
        ],
    )


def coordinates(encoding):
    size = len(encoding) // 2
    return encoding[1 : 1 + size].hex(), encoding[1 + size :].hex()


def encoded(curve, x, y):
    size = -(-curve.degree // 8)
    return "04" + x.to_bytes(size, "big").hex() + y.to_bytes(size, "big").hex()


def point(reply):
    return reply["x"], reply["y"]


def cases(text, curve, last):
    """The entries of a NIST file's section, each of which ends with the name `last`."""
    section = re.split(r"\[[PKB]-\d+\]", text.partition(f"[{curve.nist_name}]")[2])[0]
    entries, entry = [], {}
    for name, value in re.findall(r"(?m)^(\w+) = (.*?)\s*$", section):
        entry[name] = value if name == "Result" else int(value, 16)
        if name == last:
            entries.append(entry)
            entry = {}
    assert entries
    return entries


def nist_file(revision, name):
    path = f"asymmetric/ECDSA/FIPS_186-{revision}/{name}.rsp"
    with cryptography_vectors.open_vector_file(path, "r") as file:
        return file.read()


def add_points(curve, p, q):
    """The textbook sum of two points with different x."""
    field, run = curve.field, p[0] ^ q[0]
    slope = multiply(field, p[1] ^ q[1], inverse(field, run))
    x = multiply(field, slope, slope) ^ slope ^ run ^ curve.a
    return x, multiply(field, slope, p[0] ^ x) ^ x ^ p[1]


def check_exchange(shell, curve, folder, command="ecdh"):
    rng = random.Random(curve.order)
    ours, theirs = rng.randrange(1, curve.order), rng.randrange(1, curve.order)
    peer = openssl.public_key(curve, theirs)
    product = shell.command(f"{command} {curve.name} {ours:x} {' '.join(coordinates(peer))}")
    assert point(product) == coordinates(openssl.public_key(curve, ours * theirs % curve.order))
    assert product.bytes("x") == openssl.secret(curve, ours, theirs, folder)
    compressed = openssl.public_key(curve, theirs, "compressed").hex()
    reply = shell.command(f"{command} cofactor {curve.name} {ours:x} {compressed}")
    assert reply.bytes("secret") == openssl.secret(curve, ours, theirs, folder, cofactor=True)


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_the_curves_are_openssls(curve):
    text = openssl.run("ecparam", "-name", curve.name, "-param_enc", "explicit", "-text", "-noout")
    listed = {name: int.from_bytes(value, "big") for name, value in openssl.numbers(text).items()}
    listed |= {
        name: int(value) for name, value in re.findall(r"(?m)^(\w+): +(\d)\b", text.decode())
    }
    assert listed["Generator (uncompressed)"] == int(encoded(curve, curve.x, curve.y), 16)
    ours = (curve.field.modulus, curve.a, curve.b, curve.order, curve.cofactor)
    assert tuple(listed[name] for name in ("Polynomial", "A", "B", "Order", "Cofactor")) == ours
    # The subgroup check relies on these.
    assert curve.degree % 2
    assert curve.cofactor == 2 or (curve.cofactor, curve.a) == (4, 0)


@pytest.mark.long_except("sect163k1", "sect233r1")
@curves(CURVES)
def test_openssl_agrees(soc, curve, tmp_path):
    check_exchange(soc, curve, tmp_path)


def test_openssl_agrees_over_the_bus(bus_soc, tmp_path):
    check_exchange(bus_soc, K163, tmp_path)
    check_exchange(bus_soc, SMALL, tmp_path, "ecdh_on_simd")


@curves(CURVES, quick=113)
def test_openssl_agrees_with_the_simd_back_end(soc, curve, tmp_path):
    check_exchange(soc, curve, tmp_path, "ecdh_on_simd")


@pytest.mark.long_except("sect1[16]*", "sect233k1")
@curves([curve for curve in CURVES if curve.cofactor == 4 or curve.degree < 200])
def test_the_simd_back_end_in_every_field(soc, curve):
    """Decompression multiplies, squares and inverts, in far less time than a ladder."""
    compressed = openssl.public_key(curve, 5, "compressed").hex()
    reply = soc.command(f"ecdh_on_simd decode {curve.name} {compressed}")
    assert point(reply) == coordinates(openssl.public_key(curve, 5))


def test_leading_zeros_are_kept(soc, tmp_path):
    scalar = 93
    wanted = openssl.secret(SMALL, scalar, 7, tmp_path)
    assert wanted.hex().startswith("000")
    reply = soc.command(f"ecdh secret sect113r1 {scalar:x} {openssl.public_key(SMALL, 7).hex()}")
    assert reply.bytes("secret") == wanted
    assert soc.command(f"ecdh sect113r1 {7 * scalar:x}").bytes("x") == wanted


@pytest.mark.long_except("sect163k1")
@curves(CURVES)
def test_encodings(soc, curve):
    # A point and its negative differ in the compressed form's first byte.
    for scalar in (3, curve.order - 3):
        full, short = (openssl.public_key(curve, scalar, f) for f in ("uncompressed", "compressed"))
        for verb, encoding in (("encode", full), ("compress", short)):
            reply = soc.command(f"ecdh {verb} {curve.name} {' '.join(coordinates(full))}")
            assert reply.bytes("point") == encoding
            reply = soc.command(f"ecdh decode {curve.name} {encoding.hex()}")
            assert point(reply) == coordinates(full)


@pytest.mark.long_except("ecdh-sect233k1")
@pytest.mark.parametrize(
    ("command", "curve"),
    [("ecdh", K233), ("ecdh", NAMED["B-163"]), ("ecdh_on_simd", SMALL)],
    ids=lambda value: getattr(value, "name", value),
)
def test_every_scalar_takes_the_same_cycles(soc, command, curve):
    n, top = curve.order, 1 << curve.order.bit_length() - 1
    soc.command(f"{command} {curve.name} {1:064x}")
    cycles = set()
    for scalar in (1, 2, top, top - 1, n // 3, n - 2, n - 1):
        reply = soc.command(f"{command} {curve.name} {scalar:064x}")
        assert point(reply) == coordinates(openssl.public_key(curve, scalar))
        cycles.add(reply.cycles)
    assert len(cycles) == 1


@pytest.mark.long_except("ecdh-*")
@pytest.mark.parametrize(
    ("command", "curve"),
    [
        ("ecdh", "K-233"),
        ("ecdh_on_simd", "sect113r1"),
        pytest.param("ecdh_on_simd", "K-571", marks=pytest.mark.long),
    ],
)
def test_no_secret_is_left_behind(soc, command, curve):
    replies = [soc.command(f"{command}_residue {curve} {byte * 14}") for byte in ("5a", "5a", "c3")]
    assert replies[1]["x"] != replies[2]["x"]
    assert replies[1]["stack"] == replies[2]["stack"]
    assert soc.command("gf2m_residue").number() == 0


def test_a_scalar_has_any_length(soc):
    def product(scalar):
        reply = soc.command(f"ecdh_residue sect113r1 {scalar}")
        return int(reply["code"]), reply.number("x")

    assert product("01") == product("00" * 40 + "01") == (0, SMALL.x)
    assert product("-") == product("01" + "00" * 40 + "01") == (ERRORS["ECDH_BAD_SCALAR"], 0)


@pytest.mark.long_except("sect163*", "sect113r1")
@curves(CURVES)
def test_points_outside_the_subgroup_are_refused(soc, curve):
    root = curve.b
    for _ in range(curve.degree - 1):
        root = multiply(curve.field, root, root)
    small_order = [(0, root), *([(1, 0), (1, 1)] if curve.cofactor == 4 else [])]
    shifted = [add_points(curve, (curve.x, curve.y), small) for small in small_order]
    for x, y in small_order + shifted:
        with pytest.raises(CommandError, match="not in the subgroup"):
            soc.command(f"ecdh {curve.name} 1 {x:x} {y:x}")
        with pytest.raises(CommandError, match="not in the subgroup"):
            soc.command(
                f"ecdh decode {curve.name} 02{coordinates(bytes.fromhex(encoded(curve, x, y)))[0]}"
            )


GENERATOR = encoded(SMALL, SMALL.x, SMALL.y)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("P-521 1", "unsupported curve; this SoC has sect113r1 sect163k1"),
        ("K-233 0", "D must be at least 1"),
        (f"K-233 {K233.order:x}", "below the order"),
        (f"K-233 {K233.order + 1:x}", "below the order"),
        (f"K-233 {1 << 300:x}", "D is too large"),
        ("K-233 1 5", "QY"),
        ("K-233 1 0 0", "not on the curve"),
        (f"K-233 1 {K233.x:x} {K233.y ^ 1:x}", "not on the curve"),
        (f"K-233 1 {K233.x ^ K233.field.modulus:x} {K233.y:x}", "QX is too large"),
        ("encode K-233 1 2", "not on the curve"),
        (f"secret sect113r1 0 {GENERATOR}", "D must be at least 1"),
        ("secret sect113r1 1 00", "infinity"),
        ("decode sect113r1 -", "must be 31 bytes, or 16"),
        (f"decode sect113r1 {GENERATOR}00", "must be 31 bytes"),
        (f"decode sect113r1 02{GENERATOR[2:]}", "must be 31 bytes"),
        (f"decode sect113r1 06{GENERATOR[2:]}", "must start with"),
        (f"decode sect113r1 {encoded(SMALL, SMALL.x, SMALL.y ^ SMALL.field.modulus)}", "range"),
        (f"decode sect113r1 02{SMALL.x ^ SMALL.field.modulus:030x}", "range"),
        (f"decode K-163 02{1:042x}", "not on the curve"),
    ],
)
def test_bad_input(soc, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(f"ecdh {arguments}")


# `make test` takes the first few of each file's cases, and `make test-long` all.
def few_or_all(few):
    return pytest.mark.parametrize("count", [few, pytest.param(None, marks=pytest.mark.long)])


@pytest.mark.long_except("sect[12]*-1")
@few_or_all(1)
@curves(NIST)
def test_nist_key_pairs(soc, curve, count):
    pairs = [case for r in (3, 2) for case in cases(nist_file(r, "KeyPair"), curve, "Qy")]
    for case in pairs[:count]:
        reply = soc.command(f"ecdh {curve.nist_name} {case['d']:x}")
        assert (reply.number("x"), reply.number("y")) == (case["Qx"], case["Qy"])


@pytest.mark.long_except("sect163k1-12")
@few_or_all(12)
@curves(NIST)
def test_nist_public_key_validation(soc, curve, count):
    causes = {"out of range": "too large", "not on curve": "not on the", "order 2": "subgroup"}
    if curve.b != 1:
        # Despite their label, the file's points of this kind don't satisfy a B curve's equation.
        causes["order 2"] = causes["not on curve"]
    keys = [case for r in (2, 3) for case in cases(nist_file(r, "PKV"), curve, "Result")]
    for case in keys[:count]:
        command = f"ecdh encode {curve.nist_name} {case['Qx']:x} {case['Qy']:x}"
        if case["Result"].startswith("P"):
            assert soc.command(command)["point"] == encoded(curve, case["Qx"], case["Qy"])
            continue
        (cause,) = (ours for theirs, ours in causes.items() if theirs in case["Result"])
        with pytest.raises(CommandError, match=cause):
            soc.command(command)


@few_or_all(1)
@curves(NIST, quick=283)
def test_nist_cofactor_secrets(soc, curve, count, shared_vectors):
    text = (shared_vectors / "ecdh" / "KAS_ECC_CDH_PrimitiveTest.txt").read_text()
    for case in cases(text, curve, "ZIUT")[:count]:
        peer = encoded(curve, case["QCAVSx"], case["QCAVSy"])
        reply = soc.command(f"ecdh cofactor {curve.nist_name} {case['dIUT']:x} {peer}")
        assert reply.number("secret") == case["ZIUT"]


def test_info_names_the_back_end(soc):
    assert soc.command("info")["ecdh_backend"] == "gf2m"


@pytest.mark.long
def test_the_simd_back_end_without_unrolling(tmp_path):
    preset = replace(default_preset(), cores=(Simd(),), omit=("bench", "unrolled"))
    with Lab().start(preset) as shell:
        check_exchange(shell, K163, tmp_path)
        for curve in {curve.degree: curve for curve in CURVES}.values():
            compressed = openssl.public_key(curve, 5, "compressed").hex()
            reply = shell.command(f"ecdh decode {curve.name} {compressed}")
            assert point(reply) == coordinates(openssl.public_key(curve, 5))
        scalars = (1, SMALL.order - 1)
        assert len({shell.command(f"ecdh {SMALL.name} {k:x}").cycles for k in scalars}) == 1


@pytest.mark.long
@pytest.mark.parametrize(
    ("core", "listed"),
    [(Simd(), CURVES), (Gf2m(fields=parse_fields("233")), [K233, NAMED["B-233"]])],
    ids=["simd", "233"],
)
def test_small_socs(core, listed, tmp_path):
    with Lab().simulate(core) as shell:
        info = shell.command("info")
        assert info["ecdh_backend"] == core.name
        assert info["ecdh_curves"].split() == [curve.name for curve in listed]
        check_exchange(shell, K233, tmp_path)


def test_a_point_without_its_first_byte(soc):
    bare = openssl.public_key(SMALL, 7)[1:]
    assert soc.command(f"ecdh secret sect113r1 1 {bare.hex()}").bytes("secret") == bare[:15]
    assert soc.command(f"ecdh decode sect113r1 {bare.hex()}").bytes("y") == bare[15:]


def test_every_call_refuses_a_curve_that_was_not_found(soc):
    assert list(soc.command("unknown_curve").values()) == [str(ERRORS["ERROR_UNSUPPORTED"])] * 5
