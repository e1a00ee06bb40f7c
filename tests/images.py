"""Images from the real `imgtool`, and others that are put together by hand."""

import hashlib
import struct

from click.testing import CliRunner
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa
from imgtool.main import imgtool

KEYS = {
    "p256": ec.derive_private_key(0x1234567, ec.SECP256R1()),
    "ed25519": ed25519.Ed25519PrivateKey.from_private_bytes(bytes(range(32))),
    "mldsa": mldsa.MLDSA65PrivateKey.from_seed_bytes(bytes(range(32))),
}
MAGIC, UNPROTECTED, PROTECTED = 0x96F3B83D, 0x6907, 0x6908
KEY_HASH, SHA256, ECDSA, ED25519, DEPENDENCY, COUNTER = 0x01, 0x10, 0x22, 0x24, 0x40, 0x50


def private_pem(key):
    return key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())


def public(key, encoding=forms.Encoding.DER):
    return key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)


def by_imgtool(folder, key, body, options=""):
    """Later options override the defaults. In them, {} stands for the folder."""
    (folder / "body.bin").write_bytes(body)
    flags = ["-v1.2.3", "-S0x8000", *([] if "-H" in options else ["-H32", "--pad-header"])]
    if key:
        (folder / "signer.pem").write_bytes(private_pem(key))
        flags += ["-k", str(folder / "signer.pem")]
    flags += [word.format(folder) for word in options.split()]
    files = [str(folder / name) for name in ("body.bin", "image.bin")]
    done = CliRunner().invoke(imgtool, ["sign", *flags, *files], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return (folder / "image.bin").read_bytes()


def tlv(kind, value):
    return struct.pack("<HH", kind, len(value)) + value


def area(magic, tlvs):
    return struct.pack("<HH", magic, 4 + len(tlvs)) + tlvs


def covered(body, protected=b"", *, version=(1, 2, 3, 0), flags=0, address=0):
    """What a signature covers. `protected` is the whole area."""
    sizes = 32, len(protected), len(body)
    return struct.pack("<IIHHIIBBHI4x", MAGIC, address, *sizes, flags, *version) + body + protected


def signature_tlvs(key, data):
    digest = hashlib.sha256(data).digest()
    if isinstance(key, ec.EllipticCurvePrivateKey):
        algorithm = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
        signature = tlv(ECDSA, key.sign(data, algorithm))
    else:
        signature = tlv(ED25519, key.sign(digest))
    return tlv(SHA256, digest) + tlv(KEY_HASH, hashlib.sha256(public(key)).digest()) + signature


def by_hand(key, data, unprotected=b""):
    return data + area(UNPROTECTED, unprotected + signature_tlvs(key, data))
