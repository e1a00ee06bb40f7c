"""ML-DSA signatures on MCUboot's images, and the policy that `lib/image.h` checks one against."""

import hashlib
import re
import struct
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa

from litegf.host.key_formats import containers
from litegf.host.key_formats.text import text_or_bytes

MLDSA_KEYS: dict[str, Any] = {
    "ML-DSA-44": (mldsa.MLDSA44PrivateKey, mldsa.MLDSA44PublicKey),
    "ML-DSA-65": (mldsa.MLDSA65PrivateKey, mldsa.MLDSA65PublicKey),
    "ML-DSA-87": (mldsa.MLDSA87PrivateKey, mldsa.MLDSA87PublicKey),
}
_SCHEMES = {"secp256r1": "p256", "ed25519": "ed25519"} | dict.fromkeys(MLDSA_KEYS, "mldsa")

# As in firmware/lib/image/internal.h.
_MAGIC, _UNPROTECTED = 0x96F3B83D, 0x6907
_KEY_HASH, _MLDSA, _CONTEXT = 0x01, 0x4CA1, b"LiteGF image 1"
_HASHES = {0x10: "sha256", 0x11: "sha384", 0x12: "sha512"}
_HEADER, _TAG = struct.Struct("<I4xHHI"), struct.Struct("<HH")


class Version(NamedTuple):
    major: int = 0
    minor: int = 0
    revision: int = 0
    build: int = 0

    @classmethod
    def parse(cls, text: str) -> "Version":
        found = re.fullmatch(r"[vV]?(\d+)(?:\.(\d+)(?:\.(\d+)(?:\+(\d+))?)?)?", text.strip())
        parts = [int(part or 0) for part in found.groups()] if found else []
        if not parts or any(part >> bits for part, bits in zip(parts, (8, 8, 16, 32), strict=True)):
            raise ValueError(f"{text!r} is no version: write 1.2.3, up to 255.255.65535+4294967295")
        return cls(*parts)

    def in_c(self) -> str:
        return "{" + ", ".join(map(str, self)) + "}"


def read_key(path: Path) -> containers.Key:
    """The one key in a file, private or public, that can sign images."""
    given = text_or_bytes(str(path), path.read_bytes())
    found = containers.in_text(given) if isinstance(given, str) else [containers.in_der(given)]
    items = list(filter(None, found))
    for item in items:
        if isinstance(item, containers.Key) and item.algorithm in _SCHEMES:
            return item
    held = " and ".join(dict.fromkeys(map(str, items))) or "no key"
    raise ValueError(f"{path} holds {held}; it must be a key of P-256, Ed25519 or ML-DSA")


def _mldsa_signer(key: containers.Key) -> Any:
    if key.algorithm not in MLDSA_KEYS or key.kind != "private":
        raise ValueError(f"that is {key}, not a private key of ML-DSA; imgtool signs with others")
    if key.value.seed is None:
        raise ValueError(f"that key of {key.algorithm} lacks its seed, which signing needs")
    return MLDSA_KEYS[key.algorithm][0].from_seed_bytes(key.value.seed)


def _public_der(key: containers.Key) -> bytes:
    """In the one form whose hash imgtool writes."""
    private = key.kind == "private"
    pair: Any
    if key.algorithm in MLDSA_KEYS:
        public_kind = MLDSA_KEYS[key.algorithm][1]
        pair = _mldsa_signer(key) if private else public_kind.from_public_bytes(key.value)
    elif key.algorithm == "ed25519":
        kinds = ed25519.Ed25519PublicKey, ed25519.Ed25519PrivateKey
        pair = (kinds[1].from_private_bytes if private else kinds[0].from_public_bytes)(key.value)
    elif private:
        pair = ec.derive_private_key(key.value, ec.SECP256R1())
    else:
        pair = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key.value)
    public = pair.public_key() if private else pair
    return public.public_bytes(forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo)


def policy(
    key: containers.Key, min_version: Version, min_counter: int, installed: Mapping[int, Version]
) -> str:
    """C that defines `image_policy`."""
    if not 0 <= min_counter < 1 << 32:
        raise ValueError(f"a security counter is from 0 to {(1 << 32) - 1}, not {min_counter}")
    der = ", ".join(f"0x{byte:02x}" for byte in _public_der(key))
    count = max(installed, default=0) + 1
    return "\n".join(
        [
            "/* Written by `litegf image policy`. */",
            '#include "lib/image.h"',
            "",
            "static const uint8_t image_key[] __attribute__((aligned(4))) = {",
            textwrap.fill(der, 100, initial_indent="    ", subsequent_indent="    "),
            "};",
            *(
                f"static const struct lgf_image_version image_{number} = {version.in_c()};"
                for number, version in installed.items()
            ),
            "static const struct lgf_image_version *const image_versions[] = {",
            *(f"    &image_{n}," if n in installed else "    NULL," for n in range(count)),
            "};",
            "static const struct lgf_image_policy image_policy = {",
            f"    .scheme = &lgf_image_{_SCHEMES[key.algorithm]},",
            "    .key = image_key,",
            "    .key_size = sizeof image_key,",
            f"    .min_version = {min_version.in_c()},",
            f"    .min_security_counter = {min_counter}u,",
            "    .installed = image_versions,",
            f"    .installed_count = {count},",
            "};\n",
        ]
    )


def signed(image: bytes, key: containers.Key) -> bytes:
    """The image with one more signature, which takes the place of padding if there is any."""
    signer = _mldsa_signer(key)
    covered, tlvs, padding = _split(image)
    added = (_KEY_HASH, hashlib.sha256(_public_der(key)).digest())
    for kind, value in (added, (_MLDSA, signer.sign(covered, _CONTEXT))):
        tlvs += _TAG.pack(kind, len(value)) + value
    if _TAG.size + len(tlvs) >= 1 << 16:
        raise ValueError("the image's TLVs have no room for another signature")
    result = covered + _TAG.pack(_UNPROTECTED, _TAG.size + len(tlvs)) + tlvs
    taken = len(result) + len(padding) - len(image)
    if padding and padding[:taken] not in (b"\0" * taken, b"\xff" * taken):
        raise ValueError(f"the signature needs {taken} bytes of the padding: raise the slot's size")
    return result + padding[taken:]


def _split(image: bytes) -> tuple[bytes, bytes, bytes]:
    """What a signature covers, the unprotected TLVs, and what follows them."""
    if not image.startswith(_MAGIC.to_bytes(4, "little")):
        raise ValueError("the input is not a binary, little-endian image from `imgtool sign`")
    try:
        end = sum(_HEADER.unpack_from(image)[1:])
        magic, size = _TAG.unpack_from(image, end)
        covered, tlvs = image[:end], image[end + _TAG.size : end + size]
        values = dict(_tlvs(tlvs))
    except struct.error:
        raise ValueError("the image is cut short or malformed") from None
    if magic != _UNPROTECTED or _TAG.size + len(tlvs) != size:
        raise ValueError("the image is cut short or malformed")
    # A signature of an encrypted body would let it start as it is.
    hashes = ((name, values[kind]) for kind, name in _HASHES.items() if kind in values)
    if not any(hashlib.new(name, covered).digest() == digest for name, digest in hashes):
        raise ValueError("the image doesn't match its own hash: it is encrypted or damaged")
    return covered, tlvs, image[end + size :]


def _tlvs(area: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position < len(area):
        kind, size = _TAG.unpack_from(area, position)
        yield kind, struct.unpack_from(f"{size}s", area, position + _TAG.size)[0]
        position += _TAG.size + size
