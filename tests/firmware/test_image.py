"""lib/image.h on the host, under the sanitizers. tests/examples/test_secure_boot.py has ML-DSA."""

import struct
import subprocess
from collections import Counter, namedtuple
from functools import cache
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from litegf.gateware.mpint import Mpint
from litegf.host.image.policy import Version, policy
from litegf.host.image.signing import signed
from litegf.host.key_formats.containers import in_object
from litegf.soc.firmware import SOURCES
from tests import images
from tests.firmware.native.build import GCC, HERE, SANITIZED, compile_for_host, run_sanitized
from tests.firmware.native.mpint import library
from tests.images import COUNTER, DEPENDENCY, KEYS, PROTECTED, area, by_hand, covered, tlv

BODY = Random(1).randbytes(301)
SCHEMES = ("p256", "ed25519")
CHECKED = [
    *sorted(path for name in ("image", "hashes/sha2") for path in SOURCES.glob(f"lib/{name}/*.c")),
    SOURCES / "lib/curves/prime/der.c",
]
Result = namedtuple("Result", "error version counter address body custom")


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    gcc = [*GCC, *SANITIZED]
    parts = compile_for_host(Mpint(), [[*gcc, "-fdata-sections", "-r", *CHECKED, "-o", "parts.o"]])

    @cache
    def program(text):
        folder = tmp_path_factory.mktemp("policy")
        (folder / "policy.h").write_text(text)
        sources = [HERE / "check_images.c", parts / "parts.o", Path(library()._name)]
        no_mldsa = [f"-Wl,--defsym=lgf_mldsa_{name}=0" for name in ("level", "verify")]
        flags = ["-Wall", "-Wextra", "-Werror", f"-I{parts}", *no_mldsa]
        subprocess.run([*gcc, *flags, *sources, "-o", "program"], cwd=folder, check=True)
        return folder / "program"

    def results(scheme, *given, version="0", counter=0):
        installed = {1: Version(2, 3, 4, 5), 3: Version()}
        text = policy(in_object(KEYS[scheme]), Version.parse(version), counter, installed)
        sized = b"".join(struct.pack("I", len(image)) + image for image in given)
        done = run_sanitized(program(text), input=sized)
        assert done.returncode == 0, done.stderr.decode()
        lines = done.stdout.decode().replace("LGF_IMAGE_", "").replace("LGF_", "").splitlines()
        assert len(lines) == len(given)
        return [Result(*line.split(" ")) for line in lines]

    return results


def errors(results):
    return [result.error for result in results]


PLAIN = Result("OK", "1.2.3+0", "0", "0", BODY.hex(), "")
ACCEPTED = {
    "": {},
    "-H0x200 --pad-header": {},
    "-H33 --pad-header --erased-val 0": {},
    "--pad --align 8": {},
    "--pad --confirm --align 32 --max-align 32": {},
    "--pad --overwrite-only --align 4 -R 0": {},
    "--public-key-format full": {},
    "--sha 256 --boot-record SPE --vid example.org --cid lamp": {},
    "-v 255.255.65535+4294967295": {"version": "255.255.65535+4294967295"},
    "-s 0xffffffff": {"counter": "4294967295"},
    "-s auto": {"counter": str(0x01020003)},
    "-d (1,2.3.4),(3,0)": {},
    "--custom-tlv 0xa1 odd --custom-tlv 0xa0 0x0102 -s 7": {"custom": "0102", "counter": "7"},
    "--load-addr 0x40000000": {"address": str(0x40000020)},
    "--rom-fixed 0x1000 -H0x100 --pad-header": {"address": str(0x1100)},
}
ONLY_ED25519 = ("--sha 512", "--sha 512 --public-key-format full", "--pure", "--pure --pad")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_imgtool_s_options(check, tmp_path, scheme):
    cases = ACCEPTED | {options: {} for options in ONLY_ED25519 if scheme == "ed25519"}
    made = [images.by_imgtool(tmp_path, KEYS[scheme], BODY, options) for options in cases]
    expected = {options: PLAIN._replace(**changes) for options, changes in cases.items()}
    assert dict(zip(cases, check(scheme, *made), strict=True)) == expected
    with_room = images.by_imgtool(tmp_path, KEYS[scheme], bytes(512) + BODY, "-H512")
    hybrid = signed(made[0], in_object(KEYS["mldsa"]))
    assert check(scheme, with_room, hybrid) == [PLAIN, PLAIN]


def test_padded_signatures(check, tmp_path):
    made = [images.by_imgtool(tmp_path, KEYS["p256"], BODY, "--pad-sig") for _ in range(24)]
    assert len({image[-71] for image in made}) > 1  # DER's own length
    assert set(check("p256", *made)) == {PLAIN}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_what_imgtool_writes_and_is_refused(check, tmp_path, scheme):
    (tmp_path / "secret.pem").write_bytes(images.public(KEYS["p256"], forms.Encoding.PEM))
    cases = {
        "-E {}/secret.pem": "ENCRYPTED",
        "-E {}/secret.pem --encrypt-keylen 256": "ENCRYPTED",
        "-E {}/secret.pem --clear": "OK",
        "--compression lzma2": "COMPRESSED",
        "--compression lzma2armthumb": "COMPRESSED",
        "--non-bootable": "NOT_BOOTABLE",
        "--endian big": "NO_MAGIC",
        "-d (1,2.3.4+6)": "DEPENDENCY",
        "-d (0,0)": "DEPENDENCY",
        "-d (2,0),(1,0)": "DEPENDENCY",
        "-d (4,0)": "DEPENDENCY",
    }
    made = [images.by_imgtool(tmp_path, KEYS[scheme], BODY * 9, options) for options in cases]
    assert dict(zip(cases, errors(check(scheme, *made)), strict=True)) == cases
    others = (None, ed25519.Ed25519PrivateKey.generate(), ec.generate_private_key(ec.SECP256R1()))
    made = [
        images.by_imgtool(tmp_path, key, BODY, f"--public-key-format {form}")
        for key in (*others, ec.generate_private_key(ec.SECP384R1()))
        for form in ("hash", "full")
    ]
    assert set(errors(check(scheme, *made))) == {"OTHER_KEY"}


def test_the_floors(check, tmp_path):
    cases = {
        "-v2.3.260+7 -s256": "OK",
        "-v2.3.260+6 -s256": "OLD_VERSION",
        "-v2.3.259+8 -s256": "OLD_VERSION",
        "-v2.2.65535 -s256": "OLD_VERSION",
        "-v1.255.65535 -s256": "OLD_VERSION",
        "-v2.3.261 -s0x80000000": "OK",
        "-v2.4 -s257": "OK",
        "-v128 -s256": "OK",
        "-v3 -s255": "OLD_COUNTER",
        "-v3": "OLD_COUNTER",
    }
    key = KEYS["ed25519"]
    made = [images.by_imgtool(tmp_path, key, BODY, options) for options in cases]
    unsigned = by_hand(key, covered(BODY, version=(3, 0, 0, 0)), tlv(COUNTER, b"\xff" * 4))
    found = errors(check("ed25519", *made, unsigned, version="2.3.260+7", counter=256))
    assert found == [*cases.values(), "OLD_COUNTER"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_unprotected_tlvs_count_for_nothing(check, scheme):
    data, stranger = covered(BODY), ed25519.Ed25519PrivateKey.generate()
    extras = (
        tlv(0xA0, b"mine") + tlv(COUNTER, b"\1\0\0\0") + tlv(DEPENDENCY, b"\7" * 12),
        images.signature_tlvs(stranger, data),
    )
    assert set(check(scheme, *(by_hand(KEYS[scheme], data, each) for each in extras))) == {PLAIN}


def test_a_signature_does_not_excuse_a_malformed_image(check):
    one = tlv(COUNTER, bytes(4))
    bad = (one[:-1], one + b"\0", one * 2, tlv(COUNTER, bytes(3)), tlv(DEPENDENCY, bytes(4)))
    cases = [covered(BODY, area(PROTECTED, tlvs)) for tlvs in bad]
    cases += [covered(b""), covered(BODY, b"\x08\x69\3\0"), covered(BODY, area(0x6907, one))]
    cases += [covered(BODY, area(PROTECTED, one) + one), covered(BODY, flags=32, address=2**32 - 1)]
    made = [by_hand(KEYS["p256"], data) for data in (covered(BODY, area(PROTECTED, one)), *cases)]
    assert errors(check("p256", *made)) == ["OK"] + ["MALFORMED"] * len(cases)


def sample(scheme):
    """An image, the size of what is signed, and the offset and form of each length in it."""
    data = covered(BODY[:41], area(PROTECTED, tlv(COUNTER, b"\7\0\0\0") + tlv(0xA0, b"abc")))
    image, lengths, at = by_hand(KEYS[scheme], data), [(8, "<H"), (10, "<H"), (12, "<I")], 32 + 41
    while at < len(image):
        kind, size = struct.unpack_from("<HH", image, at)
        lengths.append((at + 2, "<H"))
        at += 4 + (0 if kind in (PROTECTED, images.UNPROTECTED) else size)
    return image, len(data), lengths


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_cut_and_every_changed_byte(check, scheme):
    image, _, _ = sample(scheme)
    cuts = errors(check(scheme, *(image[:size] for size in range(len(image) + 1))))
    assert cuts == ["NO_MAGIC"] * 4 + ["CUT_SHORT"] * (len(image) - 4) + ["OK"]
    changed = [image[:i] + bytes([b ^ 4 << i % 6]) + image[i + 1 :] for i, b in enumerate(image)]
    assert "OK" not in errors(check(scheme, *changed))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("count", [1500, pytest.param(40_000, marks=pytest.mark.long)])
def test_any_lengths(check, scheme, count):
    rng, (image, signed_size, lengths) = Random(count), sample(scheme)

    def damaged():
        copy = bytearray(image + rng.randbytes(rng.choice((0, 0, 3, 300))))
        for at, form in rng.sample(lengths, rng.randint(1, 3)):
            (right,), limit = struct.unpack_from(form, copy, at), 256 ** struct.calcsize(form)
            near = rng.choice((right, 0, limit // 2, len(copy) - at, -at, rng.randrange(limit)))
            struct.pack_into(form, copy, at, (near + rng.randint(-5, 5)) % limit)
        if rng.random() < 0.3:  # as a faulty signer would leave it
            return by_hand(KEYS[scheme], bytes(copy[:signed_size]))
        return bytes(copy)

    made = [damaged() for _ in range(count)]
    right, *results = check(scheme, image, *made)
    assert right.error == "OK"
    for given, result in zip(made, results, strict=True):
        if result.error == "OK":
            header_size, _, body_size = struct.unpack_from("<HHI", given, 8)
            assert result.body == given[header_size : header_size + body_size].hex()
            signed_anew = given == by_hand(KEYS[scheme], given[:signed_size])
            assert signed_anew or (result == right and given.startswith(image[:signed_size]))
    outcomes = Counter(errors(results))
    assert min(outcomes[name] for name in ("CUT_SHORT", "MALFORMED")) > count / 10, outcomes
