"""Adds a signature of ML-DSA to an image."""

import hashlib
import struct
from collections.abc import Iterator

from litegf.gateware.catalogue.images import MAGIC, MLDSA_CONTEXT, Area, Tlv
from litegf.host.image.keys import mldsa_signer, public_der
from litegf.host.key_formats import containers

_HASHES = {Tlv.SHA256: "sha256", Tlv.SHA384: "sha384", Tlv.SHA512: "sha512"}
_HEADER, _TAG = struct.Struct("<I4xHHI"), struct.Struct("<HH")


def signed(image: bytes, key: containers.Key) -> bytes:
    """The image with one more signature, which takes the place of padding if there is any."""
    signer = mldsa_signer(key)
    covered, tlvs, padding = _split(image)
    added = (Tlv.KEY_HASH, hashlib.sha256(public_der(key)).digest())
    for kind, value in (added, (Tlv.MLDSA, signer.sign(covered, MLDSA_CONTEXT.encode()))):
        tlvs += _TAG.pack(kind, len(value)) + value
    if _TAG.size + len(tlvs) >= 1 << 16:
        raise ValueError("the image's TLVs have no room for another signature")
    result = covered + _TAG.pack(Area.UNPROTECTED, _TAG.size + len(tlvs)) + tlvs
    taken = len(result) + len(padding) - len(image)
    if padding and padding[:taken] not in (b"\0" * taken, b"\xff" * taken):
        raise ValueError(f"the signature needs {taken} bytes of the padding: raise the slot's size")
    return result + padding[taken:]


def _split(image: bytes) -> tuple[bytes, bytes, bytes]:
    """What a signature covers, the unprotected TLVs, and what follows them."""
    if not image.startswith(MAGIC.to_bytes(4, "little")):
        raise ValueError("the input is not a binary, little-endian image from `imgtool sign`")
    try:
        end = sum(_HEADER.unpack_from(image)[1:])
        magic, size = _TAG.unpack_from(image, end)
        covered, tlvs = image[:end], image[end + _TAG.size : end + size]
        values = dict(_tlvs(tlvs))
    except struct.error:
        raise ValueError("the image is cut short or malformed") from None
    if magic != Area.UNPROTECTED or _TAG.size + len(tlvs) != size:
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
