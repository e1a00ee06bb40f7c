"""The driver with a key that stays in the core. test_ciphers.py has the library on top of it."""

import random
from itertools import product

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from litegf.gateware.aesgcm import Aesgcm
from litegf.host.bench.lab import Lab
from litegf.host.client import Client
from litegf.host.transport.shell import CommandError
from tests.firmware.errors import codes
from tests.firmware.test_ciphers import step

LENGTH, BUSY = -2, -4
FORGED, NO_KEY, KEY_IN_USE = codes("AESGCM", "FORGED NO_KEY KEY_IN_USE")
KEY, IV = bytes(range(32)), bytes(range(16))


def call(soc, name, data=b"", flag=""):
    reply = soc.command(f"test_aesgcm {name} {data.hex() or '-'} {flag}")
    return int(reply["code"]), reply.bytes("buffer")


@pytest.fixture
def keyed(either_soc):
    call(either_soc, "wipe")
    assert call(either_soc, "key", KEY)[0] == 0
    yield either_soc
    call(either_soc, "wipe")


def messages(size):
    text = random.Random(size).randbytes(size)
    sealed = AESGCM(KEY).encrypt(IV, text, IV)
    return sealed[-16:] + IV + text, sealed[-16:] + IV + sealed[:-16]


@pytest.mark.long_except("cfu-30-*", "cfu-0-*")
@pytest.mark.parametrize(("size", "flag"), [(0, ""), (30, ""), (301, ""), (301, "dma_taken")])
def test_the_key_stays_from_call_to_call(keyed, size, flag):
    plain, sealed = messages(size)
    assert call(keyed, "seal", bytes(16) + plain[16:], flag) == (0, sealed)
    forged = sealed[:-1] + bytes([sealed[-1] ^ 1])
    assert call(keyed, "open", forged, flag) == (FORGED, forged)
    assert call(keyed, "open", sealed, flag) == (0, plain)
    stream = Cipher(algorithms.AES(KEY), modes.CTR(IV)).encryptor().update(plain[32:])
    assert call(keyed, "ctr", plain, flag) == (0, plain[:32] + stream)


def test_refusals_change_nothing(keyed):
    plain, sealed = messages(5)
    assert call(keyed, "key", bytes(20))[0] == LENGTH
    assert call(keyed, "seal", plain) == (0, sealed)
    call(keyed, "unfinished")
    assert call(keyed, "seal", plain) == (BUSY, plain)
    call(keyed, "wipe")
    for name in ("seal", "open", "ctr"):
        assert call(keyed, name, sealed) == (NO_KEY, sealed)


def test_the_library_leaves_the_drivers_key_alone(keyed):
    assert keyed.command("info")["gcm_backend"] == "aesgcm"
    with pytest.raises(CommandError, match="holds the driver's key"):
        Client(keyed).gcm_seal(KEY[:16], IV, b"", b"text")
    plain, sealed = messages(5)
    assert call(keyed, "seal", plain) == (0, sealed)


def test_a_stream_waits_until_the_driver_has_wiped_its_key(soc):
    """Each call is refused once, changes nothing, and then works."""
    iv, text, key = IV[:13], bytes(range(40)), KEY[16:]
    sealed = AESGCM(key).encrypt(iv, text, iv)
    ciphertext, tag = sealed[:-16], sealed[-16:]
    stream = Cipher(algorithms.AES(key), modes.CTR(IV)).encryptor().update(text)
    script = [
        *(("start", iv, iv), ("aad", iv, iv), ("encrypt", text, ciphertext)),
        *(("finish", bytes(16), tag), ("start", iv, iv), ("aad", iv, iv)),
        *(("authenticate", ciphertext, ciphertext), ("verify", tag, tag)),
        *(("decrypt", ciphertext, text), ("ctr", text, stream)),
        ("seal", tag + iv + text, tag + iv + ciphertext),
        ("open", tag + iv + ciphertext, tag + iv + text),
    ]
    step(soc, "key", key)
    step(soc, "counter", IV)
    for name, given, wanted in script:
        call(soc, "key", KEY)
        assert step(soc, name, given) == (KEY_IN_USE, given), name
        assert call(soc, "seal", messages(1)[0]) == (0, messages(1)[1])
        call(soc, "wipe")
        assert step(soc, name, given) == (0, wanted), name


def test_text_of_any_length_goes_by_dma(soc):
    """The CPU would give the same result, in several times the cycles."""
    seal = f"gcm seal {KEY.hex()} {IV[:12].hex()} -"
    cycles = [soc.command(f"{seal} {'ab' * size}").cycles for size in range(1024, 1028)]
    assert max(cycles) < min(1.3 * min(cycles), 4.5 * 1024)


@pytest.mark.long
def test_an_unrolled_core_gives_the_same_replies():
    rng = random.Random(1)
    with Lab().simulate(Aesgcm(unrolled=True)) as shell:
        assert shell.command("selftest")["aesgcm"] == "ok"
        client = Client(shell)
        for size, iv_size in product((0, 17, 64, 1027), (12, 20)):
            for key in map(rng.randbytes, (16, 24, 32)):
                iv, aad, text = map(rng.randbytes, (iv_size, size // 2, size))
                sealed = AESGCM(key).encrypt(iv, text, aad)
                ciphertext, tag = sealed[:-16], sealed[-16:]
                assert client.gcm_seal(key, iv, aad, text) == (ciphertext, tag)
                assert client.gcm_open(key, iv, aad, ciphertext, tag) == text
                stream = Cipher(algorithms.AES(key), modes.CTR(IV)).encryptor().update(text)
                assert client.aes_ctr(key, IV, text) == stream
        with pytest.raises(CommandError, match="tag"):
            client.gcm_open(key, iv, aad, ciphertext, bytes(16))
