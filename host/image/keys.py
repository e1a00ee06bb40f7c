"""The keys that sign images."""

from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa

from litegf.host.key_formats import containers, keys

MLDSA_KEYS: dict[str, Any] = {
    "ML-DSA-44": (mldsa.MLDSA44PrivateKey, mldsa.MLDSA44PublicKey),
    "ML-DSA-65": (mldsa.MLDSA65PrivateKey, mldsa.MLDSA65PublicKey),
    "ML-DSA-87": (mldsa.MLDSA87PrivateKey, mldsa.MLDSA87PublicKey),
}
SCHEMES = {"secp256r1": "p256", "ed25519": "ed25519"} | dict.fromkeys(MLDSA_KEYS, "mldsa")


def image_key(name: str, key: Any) -> containers.Key:
    """The first key, private or public, of a kind that signs images."""
    items = keys.contents(name, key)
    if isinstance(items, bytes):
        items = ["no key in PEM or DER"]
    for item in items:
        if isinstance(item, containers.Key) and item.algorithm in SCHEMES:
            return item
    raise keys.refusal(name, items, "a key of P-256, Ed25519 or ML-DSA")


def read_key(path: Path) -> containers.Key:
    return image_key(str(path), path.read_bytes())


def mldsa_signer(key: containers.Key) -> Any:
    if key.algorithm not in MLDSA_KEYS or key.kind != "private":
        raise ValueError(f"that is {key}, not a private key of ML-DSA; imgtool signs with others")
    if key.value.seed is None:
        raise ValueError(f"that key of {key.algorithm} lacks its seed")
    return MLDSA_KEYS[key.algorithm][0].from_seed_bytes(key.value.seed)


def public_der(key: containers.Key) -> bytes:
    """In the one form whose hash imgtool writes."""
    private = key.kind == "private"
    pair: Any
    if key.algorithm in MLDSA_KEYS:
        public_kind = MLDSA_KEYS[key.algorithm][1]
        pair = mldsa_signer(key) if private else public_kind.from_public_bytes(key.value)
    elif key.algorithm == "ed25519":
        kinds = ed25519.Ed25519PublicKey, ed25519.Ed25519PrivateKey
        pair = (kinds[1].from_private_bytes if private else kinds[0].from_public_bytes)(key.value)
    elif private:
        pair = ec.derive_private_key(key.value, ec.SECP256R1())
    else:
        pair = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key.value)
    public = pair.public_key() if private else pair
    return public.public_bytes(forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo)
