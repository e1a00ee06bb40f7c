"""examples/key-exchange, as its page says to run it, and with each message damaged."""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import serial
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests import openssl
from tests.programs import EXAMPLES, TIME_LIMIT, printed_lines, read_until, run, running

FOLDER = EXAMPLES / "key-exchange"


@pytest.mark.parametrize("offer", [bytes(32 + 1184), b"\x09" + bytes(31) + b"\xff" * 1184])
def test_the_peer_refuses_bad_keys_under_a_right_signature(offer):
    peer, key = runpy.run_path(str(FOLDER / "peer.py")), Ed25519PrivateKey.generate()

    def ask(share):
        transcript = peer["LABEL"] + 2 * key.public_key().public_bytes_raw() + share + offer
        return offer + key.sign(hashlib.sha256(transcript).digest())

    with pytest.raises(peer["RefusedError"], match="fails its check"):
        peer["exchange"](ask, key, key.public_key())


@pytest.fixture
def provision(tmp_path):
    """Makes provision.h, which needs no LiteX build, and returns the errors."""
    rules = (FOLDER / "Makefile").read_text().replace("\ninclude ", "\n-include ")
    (tmp_path / "Makefile").write_text(rules)
    command = ["make", "--silent", "-C", tmp_path, "provision.h"]
    return lambda: subprocess.run(command, capture_output=True, text=True, timeout=60).stderr


@pytest.mark.parametrize(
    ("name", "command", "held"),
    [
        ("device.pem", "ecparam -genkey -name P-256", "a key of prime256v1"),
        ("device.pem", "genpkey -algorithm x25519", "a key of X25519"),
        ("device.pem", "genrsa 1024", "a key of RSA"),
        ("peer.pub", "version", "no public key"),
    ],
)
def test_another_kind_of_key_is_named(provision, tmp_path, name, command, held):
    (tmp_path / name).write_bytes(openssl.run(*command.split()))
    assert f"{name} holds {held};" in provision()
    assert not (tmp_path / "provision.h").exists()


def test_an_older_key_replaces_the_peer_s(provision, tmp_path):
    assert not provision()
    public = ("pkey", "-in", tmp_path / "device.pem", "-pubout")
    (tmp_path / "peer.pub").write_bytes(openssl.run(*public))
    os.utime(tmp_path / "peer.pub", (0, 0))
    assert not provision()
    expected = ",".join(f"0x{byte:02x}" for byte in openssl.run(*public, "-outform", "DER")[-32:])
    assert expected in (tmp_path / "provision.h").read_text().replace("\n", "")


def damaged(ask, target):
    """Flips a bit of the message with that number, from 0."""
    count = iter(range(4))

    def carry(message):
        return bytes([message[0] ^ (next(count) == target)]) + message[1:]

    return lambda message: carry(ask(carry(message)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("exchange"), dirs_exist_ok=True)
    run("litegf", "sim", "--preset", "pq", "--no-compile-gateware", cwd=folder)
    run("make", cwd=folder, umask=0)
    return folder


@contextmanager
def started(folder):
    with running("make", "--silent", "run", cwd=folder) as process:
        yield read_until(process, "\n").removeprefix("port: ").strip()


@pytest.mark.long
def test_keys_are_private_and_kept(folder):
    for name in ("device.pem", "peer.pem", "provision.h", "device.elf", "device.bin"):
        assert (folder / name).stat().st_mode & 0o777 == 0o600, name
    made = {path: path.read_bytes() for path in folder.glob("*.p[eu][mb]")}
    run("make", "--always-make", cwd=folder)
    assert len(made) == 4 and all(path.read_bytes() == made[path] for path in made)


@pytest.mark.long
def test_each_start_has_its_own_seed_and_leaves_no_copy(folder):
    shown = [run("make", "-s", "run", "LOAD=sha256sum", cwd=folder).split() for _ in range(2)]
    assert shown[0][0] != shown[1][0] and not any(Path(path).exists() for _, path in shown)


@pytest.mark.long
def test_it_refuses_without_a_seed_and_after_a_reset(folder, tmp_path):
    load = ("litegf", "sim", "--preset", "pq", "--timeout", "600", "--firmware")
    greeting = {"stdin": None, "input": "00\n"}
    replies = printed_lines(*load, folder / "device.bin", cwd=tmp_path, **greeting)
    assert len(replies) == 2 and all(each.startswith("error: no fresh seed") for each in replies)

    # This copy goes back to the reset vector after its first exchange.
    source = shutil.copytree(folder, tmp_path / "copy", symlinks=True) / "device.c"
    end = "lgf_wipe(&secrets, sizeof secrets);"
    source.write_text(source.read_text().replace(end, '__asm__ volatile("tail _start");'))
    make = ("make", "-s", "run", f"BUILD_DIR={folder}/build/sim", f"LOAD={' '.join(load)}")
    first, second = printed_lines(*make, cwd=source.parent, **greeting)[-2:]
    assert "greeting is malformed" in first and "no fresh seed" in second


@pytest.mark.long
def test_they_agree_and_refuse_what_was_changed_on_the_way(folder):
    peer = runpy.run_path(str(folder / "peer.py"))
    keys = (
        serialization.load_pem_private_key((folder / "peer.pem").read_bytes(), None),
        serialization.load_pem_public_key((folder / "device.pub").read_bytes()),
    )
    with started(folder) as path:
        with serial.Serial(path, timeout=TIME_LIMIT) as port:

            def ask(message):
                return peer["ask"](port, message)

            def refused(cause):
                return pytest.raises(peer["RefusedError"], match=cause)

            for greeting, cause in ((bytes(32), "small order"), (bytes(33), "malformed")):
                with refused(cause):
                    ask(greeting)
            for target in (0, 1):
                with refused("the device's signature is wrong"):
                    peer["exchange"](damaged(ask, target), *keys)
                with refused("the answer is malformed"):
                    ask(b"\0")
            for target, cause in ((2, "the peer's signature is wrong"), (3, "another key")):
                with refused(cause):
                    peer["exchange"](damaged(ask, target), *keys)
        first, second = (run(sys.executable, "peer.py", path, cwd=folder) for _ in range(2))
    assert first.startswith("agreed on a key") and second.startswith("agreed") and first != second
