"""The peer's side of the exchange: python peer.py PORT. It reads peer.pem and device.pub."""

import hashlib
import hmac
import sys
from collections.abc import Callable
from pathlib import Path

import serial
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

LABEL = b"LiteGF example: X25519 + ML-KEM-768, Ed25519"
SHARE_BYTES, PK_BYTES, SIGNATURE_BYTES = 32, 1184, 64
TIMEOUT = 120  # seconds; the simulator is slow


class RefusedError(Exception):
    pass


def ask(port: serial.Serial, message: bytes) -> bytes:
    """Sends a message, and returns the device's reply."""
    port.write(message.hex().encode() + b"\n")
    line = port.readline().decode(errors="replace").strip()
    if line.startswith("error: "):
        raise RefusedError(f"the device says: {line.removeprefix('error: ')}")
    try:
        return bytes.fromhex(line or "nothing")
    except ValueError:
        raise RefusedError("the device sent no message: is it running device.bin?") from None


def exchange(
    ask: Callable[[bytes], bytes], identity: Ed25519PrivateKey, device: Ed25519PublicKey
) -> bytes:
    """The session's key."""
    key = X25519PrivateKey.generate()
    share = key.public_key().public_bytes_raw()
    reply = ask(share)
    offer, signature = reply[:-SIGNATURE_BYTES], reply[-SIGNATURE_BYTES:]
    identities = device.public_bytes_raw() + identity.public_key().public_bytes_raw()
    transcript = hashlib.sha256(LABEL + identities + share + offer)
    if len(offer) != SHARE_BYTES + PK_BYTES:
        raise RefusedError("the device's offer has the wrong length")
    try:
        device.verify(signature, transcript.digest())
    except InvalidSignature:
        raise RefusedError("the device's signature is wrong") from None

    try:
        secret, ciphertext = MLKEM768PublicKey.from_public_bytes(offer[SHARE_BYTES:]).encapsulate()
        shared = key.exchange(X25519PublicKey.from_public_bytes(offer[:SHARE_BYTES])) + secret
    except ValueError:
        raise RefusedError("the device's offer holds a key that fails its check") from None
    transcript.update(ciphertext)
    confirmation, session_key = (
        HKDF(hashes.SHA256(), 32, transcript.digest(), purpose).derive(shared)
        for purpose in (b"confirmation", b"session key")
    )
    if not hmac.compare_digest(ask(ciphertext + identity.sign(transcript.digest())), confirmation):
        raise RefusedError("the device has another key")
    return session_key


def main(path: str) -> None:
    identity = serialization.load_pem_private_key(Path("peer.pem").read_bytes(), None)
    device = serialization.load_pem_public_key(Path("device.pub").read_bytes())
    if not (isinstance(identity, Ed25519PrivateKey) and isinstance(device, Ed25519PublicKey)):
        raise RefusedError("peer.pem and device.pub must be Ed25519 keys")
    with serial.Serial(path, 115_200, timeout=TIMEOUT) as port:
        key = exchange(lambda message: ask(port, message), identity, device)
    print(f"agreed on a key, whose SHA-256 starts {hashlib.sha256(key).hexdigest()[:16]}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except (RefusedError, OSError) as error:
        sys.exit(f"error: {error}")
