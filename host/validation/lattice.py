"""The checks of ML-KEM and ML-DSA, against `cryptography`. That lacks ML-KEM-512."""

from random import Random

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import mldsa as signatures
from cryptography.hazmat.primitives.asymmetric import mlkem as kems

from litegf.host.client import Client, MlDsa, MlKem
from litegf.host.validation.case import Answers, Info
from litegf.host.validation.signatures import accepts, damaged

_KEMS: tuple[MlKem, ...] = (768, 1024)
_SIGNATURES: tuple[MlDsa, ...] = (44, 65, 87)


def mlkem(soc: Client, info: Info, rng: Random) -> Answers:
    level, seed = rng.choice(_KEMS), rng.randbytes(64)
    key = getattr(kems, f"MLKEM{level}PrivateKey").from_seed_bytes(seed)
    _, pk = soc.mlkem_keygen(level, seed)
    yield pk, key.public_key().public_bytes_raw()
    ct, ss = soc.mlkem_encaps(level, pk, rng.randbytes(32))
    yield ss, key.decapsulate(ct)
    ct = damaged(ct, rng)
    yield soc.mlkem_decaps(level, seed, ct), key.decapsulate(ct)


def mldsa(soc: Client, info: Info, rng: Random) -> Answers:
    level, seed = rng.choice(_SIGNATURES), rng.randbytes(32)
    message, context = rng.randbytes(rng.randint(1, 200)), rng.randbytes(rng.randint(0, 20))
    public = getattr(signatures, f"MLDSA{level}PrivateKey").from_seed_bytes(seed).public_key()
    _, pk = soc.mldsa_keygen(level, seed)
    yield pk, public.public_bytes_raw()
    signature = soc.mldsa_sign(level, seed, message, context, rng.randbytes(32))
    try:
        public.verify(signature, message, context)
    except InvalidSignature:
        yield signature, "a signature that verifies"
    checked = damaged(message, rng)
    yield accepts(soc.mldsa_verify, level, pk, checked, signature, context), checked == message


CHECKS = (mlkem, mldsa)
