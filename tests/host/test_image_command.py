"""`litegf image`. tests/firmware/test_image.py compiles its policies."""

import hashlib
import itertools
import re
import struct

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, x25519
from imgtool import keys as imgtool_keys
from imgtool.image import Image, VerifyResult

from litegf.host.cli import command_line
from litegf.host.image.signing import signed
from litegf.host.key_formats.containers import in_object
from tests import images
from tests.images import KEYS, private_pem, public, tlv

BODY = bytes(range(200))


@pytest.fixture
def litegf(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, key in KEYS.items():
        (tmp_path / f"{name}.pem").write_bytes(private_pem(key))

    def image(words):
        args = command_line().parse_args(["image", *words.split()])
        capsys.readouterr()
        assert args.run(args) == 0
        return capsys.readouterr().out

    return image


@pytest.mark.parametrize("level", [44, 65, 87])
def test_the_signature_is_as_the_manual_defines_it(litegf, tmp_path, level):
    litegf(f"keygen --level {level} new.pem")
    assert (tmp_path / "new.pem").stat().st_mode & 0o777 == 0o600
    with pytest.raises(FileExistsError):
        litegf("keygen new.pem")
    key = forms.load_pem_private_key((tmp_path / "new.pem").read_bytes(), None)
    assert str(level) in type(key).__name__
    before, end = images.by_imgtool(tmp_path, None, BODY, "-s 5"), 32 + len(BODY) + 12
    litegf("sign new.pem image.bin out.bin")
    after = (tmp_path / "out.bin").read_bytes()
    signature = after[len(before) + 36 + 4 :]
    added = tlv(1, hashlib.sha256(public(key)).digest()) + tlv(0x4CA1, signature)
    assert after == before[:end] + images.area(images.UNPROTECTED, before[end + 4 :] + added)
    key.public_key().verify(signature, before[:end], b"LiteGF image 1")


def test_imgtool_s_signature_and_trailer_stay(litegf, tmp_path):
    before = images.by_imgtool(tmp_path, KEYS["p256"], BODY, "--pad --confirm")
    litegf("sign mldsa.pem image.bin out.bin")
    after = (tmp_path / "out.bin").read_bytes()
    assert len(after) == len(before) and after[-2000:] == before[-2000:]
    assert Image.verify("out.bin", imgtool_keys.load("p256.pem"))[0] == VerifyResult.OK


@pytest.mark.parametrize(
    ("options", "change", "cause"),
    [
        ("--pad -S 2000", bytes, "needs 3349 bytes of the padding"),
        ("--pad -S 3630", bytes, "needs 3349 bytes of the padding"),
        ("-E {}/p256.pem", bytes, "encrypted or damaged"),
        ("", lambda image: image[32:], "not a binary, little-endian image"),
        ("", lambda image: image[:-1], "cut short"),
        ("", lambda image: image[:20], "cut short"),
        ("", lambda image: image[:12] + struct.pack("<I", 2**32 - 1) + image[16:], "cut short"),
    ],
)
def test_a_refused_image_leaves_no_output(litegf, tmp_path, options, change, cause):
    (tmp_path / "p256.pem").write_bytes(public(KEYS["p256"], forms.Encoding.PEM))
    (tmp_path / "in.bin").write_bytes(change(images.by_imgtool(tmp_path, None, BODY, options)))
    with pytest.raises(ValueError, match=cause):
        litegf("sign mldsa.pem in.bin out.bin")
    assert not (tmp_path / "out.bin").exists()


def test_an_image_with_any_cut_or_changed_byte_is_refused_or_signed_as_it_was(tmp_path):
    image, key = images.by_imgtool(tmp_path, KEYS["p256"], b"body", "-s 5"), KEYS["mldsa"]
    end = 32 + 4 + 12
    cases = [image[:size] for size in range(len(image))]
    for place, mask in itertools.product(range(len(image)), (1, 0x80)):
        cases.append(image[:place] + bytes([image[place] ^ mask]) + image[place + 1 :])
    accepted = 0
    for case in cases:
        try:
            result = signed(case, in_object(key))
        except ValueError as error:
            assert "image" in str(error)
        else:
            assert result[:end] == image[:end] and result[end + 4 :].startswith(case[end + 4 :])
            key.public_key().verify(result[-3309:], image[:end], b"LiteGF image 1")
            accepted += 1
    assert 0 < accepted < len(cases) / 2  # those with damage in the other key's TLVs


@pytest.mark.parametrize("name", KEYS)
def test_a_policy_holds_the_public_key_from_any_form(litegf, tmp_path, name):
    text = litegf(f"policy {name}.pem")
    assert bytes.fromhex("".join(re.findall(r"0x(\w\w)", text))) == public(KEYS[name])
    assert f"&lgf_image_{name}," in text
    as_windows_saves = private_pem(KEYS[name]).decode().replace("\n", "\r\n").encode("utf-16")
    for form in (public(KEYS[name]), public(KEYS[name], forms.Encoding.PEM), as_windows_saves):
        (tmp_path / "key").write_bytes(form)
        assert litegf("policy key") == text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("policy k1.pem", "k1.pem holds a private key of secp256k1;"),
        ("policy x.pem", "x.pem holds a private key of x25519;"),
        ("policy image.bin", "image.bin holds no key in PEM or DER;"),
        ("policy p256.pem --min-version 1.256", "'1.256' is no version"),
        ("policy p256.pem --min-version 1.2.3.4", "is no version"),
        ("policy p256.pem --min-security-counter 0x100000000", "from 0 to 4294967295"),
        ("policy p256.pem --min-security-counter auto", "a whole number"),
        ("policy p256.pem --installed 1=1 --installed 1=2", "once for each N"),
        ("sign p256.pem image.bin out.bin", "imgtool signs with others"),
        ("sign mldsa.pem image.bin image.bin", "is the input too"),
        ("sign mldsa.pem image.bin p256.pem", "not one of LiteGF's files"),
        ("keygen --level 768 new.pem", "44, 65 or 87"),
    ],
)
def test_refusals(litegf, tmp_path, words, cause):
    images.by_imgtool(tmp_path, None, BODY)
    (tmp_path / "k1.pem").write_bytes(private_pem(ec.generate_private_key(ec.SECP256K1())))
    (tmp_path / "x.pem").write_bytes(private_pem(x25519.X25519PrivateKey.generate()))
    with pytest.raises(ValueError, match=cause):
        litegf(words)
