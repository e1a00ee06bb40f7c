"""examples/secure-boot, as its page says to run it. tests/firmware/test_image.py tries more."""

import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives import serialization

from litegf.host.image.keys import MLDSA_KEYS
from litegf.host.image.signing import signed
from litegf.host.key_formats.containers import in_object
from tests import images
from tests.programs import EXAMPLES, TIME_LIMIT, environment, read_until, run, running

WRONG, OTHER_KEY = "the signature is wrong", "the image has no signature by this key"
STARTED = ["loader: the signature is right", "app: running"]
FLOORS = "POLICY=--min-version 1.2.3 --min-security-counter 7 --installed 1=2.0"


def built_for(preset, tmp_path_factory):
    folder = tmp_path_factory.mktemp(preset)
    shutil.copytree(EXAMPLES / "secure-boot", folder, dirs_exist_ok=True)
    run("litegf", "sim", "--preset", preset, "--no-compile-gateware", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def on_secure(tmp_path_factory):
    return built_for("secure", tmp_path_factory)


@pytest.fixture(scope="module")
def on_pq(tmp_path_factory):
    return built_for("pq", tmp_path_factory)


def loader(preset):
    limit = ("--timeout", str(TIME_LIMIT))
    return ("litegf", "sim", "--preset", preset, "--firmware", "loader.bin", *limit)


def check_boot(preset, folder, refusals, last):
    with running(*loader(preset), cwd=folder) as process:

        def line():
            return read_until(process, "\n").strip()

        def answer(image):
            assert process.stdin.write(image) == len(image)
            return line()

        assert line() == "loader: waiting for an image"
        for image, cause in refusals:
            assert answer(image).startswith(f"refused: {cause}")
        assert [answer(last), line()] == STARTED


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


@pytest.mark.long
def test_the_page_s_steps_keep_the_key(on_secure):
    run("make", cwd=on_secure)
    key = (on_secure / "key.pem").read_bytes()
    run("make", "--always-make", cwd=on_secure)
    assert (on_secure / "key.pem").read_bytes() == key
    assert "correctly" in run("imgtool", "verify", "-k", "key.pem", "app.signed", cwd=on_secure)
    with (on_secure / "app.signed").open("rb") as image:
        output = run(*loader("secure"), cwd=on_secure, stdin=image)
    assert output.strip().splitlines() == ["loader: waiting for an image", *STARTED]
    to_der = "openssl pkey -in key.pem -pubout -outform der -out key.der"
    run(*to_der.split(), cwd=on_secure)
    command = "image verify @bin:key.der @bin:app.signed"
    reply = run("litegf", "sim", "--preset", "secure", "-c", command, cwd=on_secure)
    assert f"body_bytes: {(on_secure / 'app.bin').stat().st_size}\n" in reply


@pytest.mark.long
@pytest.mark.parametrize(("scheme", "more"), [("p256", "-H0x200 --pad-header"), ("ed25519", "")])
def test_it_starts_the_signed_image_and_no_other(on_secure, tmp_path, scheme, more):
    key = images.KEYS[scheme]
    (on_secure / "mine.pem").write_bytes(images.private_pem(key))
    run("make", "KEY=mine.pem", FLOORS, cwd=on_secure)
    app = (on_secure / "app.bin").read_bytes()

    def made(options, key=key, body=app):
        return images.by_imgtool(tmp_path, key, body, f"{more} {options}")

    refusals = [
        (app, "it is not a binary, little-endian MCUboot image"),
        ((on_secure / "app.signed").read_bytes(), "the version is below the floor"),
        (made("-s6"), "the security counter is missing or below the floor"),
        (made("-s7", None), OTHER_KEY),
        (flipped(made("-s7"), 600), WRONG),
        (flipped(made("-s7"), -1), WRONG),
        (made("-s7")[:-1], "the image is shorter"),
        (made("-s7 -d (1,2.1)"), "an image that it depends on"),
        (made("-s7 -L 0x40000000"), "the image is built for another address"),
        (made("-s7 -S0x20000", body=bytes(80 << 10)), "the image is larger than the slot"),
    ]
    start = 0x40008000 - (0x200 if more else 32)
    check_boot("secure", on_secure, refusals, made(f"-s7 -d (1,2.0) -L {start} --pad -S0x15000"))


@pytest.mark.long
@pytest.mark.parametrize("level", [44, 65, 87])
def test_ml_dsa(on_pq, tmp_path, level):
    run("litegf", "image", "keygen", "--level", str(level), f"{level}.pem", cwd=on_pq)
    run("make", f"KEY={level}.pem", FLOORS, "SIGN=-v 1.2.3 -s 7", cwd=on_pq)
    key = serialization.load_pem_private_key((on_pq / f"{level}.pem").read_bytes(), None)
    right, unsigned = ((on_pq / name).read_bytes() for name in ("app.signed", "app.unsigned"))
    stranger = in_object(MLDSA_KEYS[f"ML-DSA-{level}"][0].generate())
    old = images.by_imgtool(tmp_path, images.KEYS["p256"], b"body", "-s6")
    # Without the hash, the key's hash and the tags, what is signed and its signature.
    data, tlvs = unsigned[:-40], right[len(unsigned) - 36 : len(unsigned) + 36]

    def bearing(signature):
        return data + images.area(images.UNPROTECTED, tlvs + images.tlv(0x4CA1, signature))

    assert bearing(right[len(unsigned) + 40 :]) == right
    refusals = [
        (unsigned, OTHER_KEY),
        (signed(unsigned, stranger), OTHER_KEY),
        *((flipped(right, index), WRONG) for index in (20, len(data) - 1, -200)),
        (bearing(key.sign(data)), WRONG),
        (bearing(key.sign(data, b"LiteGF image 1")[:-1]), WRONG),
        (signed(old, in_object(key)), "the security counter"),
    ]
    check_boot("pq", on_pq, refusals, right)


@pytest.fixture
def make_policy(tmp_path):
    """That step needs nothing of a LiteX build, so empty files stand for one."""
    shutil.copy(EXAMPLES / "secure-boot/Makefile", tmp_path)
    for name in ("software/include/generated/variables.mak", "software/common.mak"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    command = ["make", "BUILD_DIR=.", "SOC_DIRECTORY=.", "policy.h"]
    options = {"cwd": tmp_path, "env": environment(), "capture_output": True, "text": True}
    return lambda *more: subprocess.run([*command, *more], timeout=300, umask=0, **options)


def test_only_the_default_key_is_made_and_it_is_private(make_policy, tmp_path):
    done = make_policy("KEY=typo.pem")
    assert done.returncode and "typo.pem doesn't exist" in done.stderr
    assert not list(tmp_path.glob("*.pem"))
    assert make_policy().returncode == 0
    assert (tmp_path / "key.pem").stat().st_mode & 0o777 == 0o600
    assert "&lgf_image_p256" in (tmp_path / "policy.h").read_text()
