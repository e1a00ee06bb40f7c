"""The shell's `image`, through the client. test_image.py tries the library harder."""

from random import Random

import pytest
from cryptography.hazmat.primitives import serialization as forms

from litegf.gateware.keccak import Keccak
from litegf.gateware.lattice import Lattice
from litegf.gateware.mpint import Mpint
from litegf.host.client import Client, CommandError
from litegf.host.commands.validate import validate
from litegf.host.image.signing import signed
from litegf.host.key_formats.containers import in_object
from tests import images
from tests.images import KEYS

BODY = Random(2).randbytes(77)


def image_for(scheme, folder, options=""):
    if scheme == "mldsa":
        return signed(images.by_imgtool(folder, None, BODY, options), in_object(KEYS[scheme]))
    return images.by_imgtool(folder, KEYS[scheme], BODY, options)


@pytest.mark.parametrize("scheme", KEYS)
def test_the_reply_has_what_was_signed(soc, tmp_path, scheme):
    options = "-v 255.2.65535+4294967295 -s 0xfffffffe --load-addr 0x40008000"
    pem = images.public(KEYS[scheme], forms.Encoding.PEM)
    found = Client(soc).image_verify(pem, image_for(scheme, tmp_path, options))
    assert found == ("255.2.65535+4294967295", 0xFFFFFFFE, len(BODY), 0x40008020)


def test_a_private_key_stays_on_the_host(soc, tmp_path):
    client, sent, key = Client(soc), [], KEYS["ed25519"]
    client.on_command, image = sent.append, image_for("ed25519", tmp_path)
    assert client.image_verify(images.private_pem(key), image).version == "1.2.3+0"
    assert sent == [f"image verify {images.public(key).hex()} {image.hex()}"]


def test_validate_prints_only_its_own_lines(soc, capsys):
    assert validate(Client(soc), ["image"], range(3)) == 0
    assert capsys.readouterr().out == "seed: 0\nimage: 3 cases agree\n"


def test_each_refusal_names_its_cause(soc, tmp_path):
    client, right = Client(soc), image_for("ed25519", tmp_path)
    for image, cause in (
        (b"", "not a binary, little-endian MCUboot image"),
        (right[:-1], "shorter than its lengths say"),
        (right[:40] + bytes(8) + right[48:], "the signature is wrong"),
        (right[:-32] + bytes(32), "the signature is wrong"),
        (image_for("p256", tmp_path), "no signature by this key"),
        (image_for("ed25519", tmp_path, "-d (1,2.0)"), "an image that it depends on"),
    ):
        with pytest.raises(CommandError, match=cause):
            client.image_verify(KEYS["ed25519"].public_key(), image)
    with pytest.raises(ValueError, match="key holds no key in PEM or DER"):
        client.image_verify(KEYS["ed25519"].public_key().public_bytes_raw(), right)


@pytest.mark.long
@pytest.mark.parametrize(
    ("cores", "scheme", "missing"),
    [([Mpint()], "mldsa", "keccak"), ([Keccak(), Lattice()], "p256", "mpint")],
)
def test_a_soc_with_the_cores_of_only_some_schemes(tmp_path, cores, scheme, missing):
    with Client.simulate(*cores) as client:
        client.selftest()
        assert validate(client, ["image"], range(4)) == 0
        with pytest.raises(CommandError, match=f"this SoC has no {missing} core"):
            client.image_verify(KEYS[scheme], image_for(scheme, tmp_path))
