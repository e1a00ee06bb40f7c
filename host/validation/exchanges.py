"""The checks of Diffie-Hellman."""

from random import Random

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from litegf.gateware.catalogue.curves import CURVES
from litegf.host.client import Client
from litegf.host.validation import csidh_model, models
from litegf.host.validation.case import Answers, Info
from litegf.host.validation.signatures import prime_ecdh


def ecdh(soc: Client, info: Info, rng: Random) -> Answers:
    if "prime_curves" in info:
        yield from prime_ecdh(soc, rng)
    if not (binary := [c for c in CURVES if c.name in info.get("ecdh_curves", "").split()]):
        return
    curve = rng.choice(binary)
    peer = models.curve_multiple(curve, rng.randint(1, 1 << 16), (curve.x, curve.y))
    d = rng.randrange(1, curve.order)
    yield soc.ecdh(curve.name, d, peer), models.curve_multiple(curve, d, peer)


def x25519(soc: Client, info: Info, rng: Random) -> Answers:
    k, u = rng.randbytes(32), rng.randbytes(32)
    peer = X25519PublicKey.from_public_bytes(u)
    yield soc.x25519(k, u), X25519PrivateKey.from_private_bytes(k).exchange(peer)


def csidh(soc: Client, info: Info, rng: Random) -> Answers:
    """At p = 419: a CSIDH-512 action takes minutes in the simulator."""
    primes = (3, 5, 7)
    mine, theirs = ([rng.randint(-5, 5) for _ in primes] for _ in range(2))
    peer = csidh_model.action(primes, theirs)
    secret = soc.csidh(mine, peer, primes=primes, seed=rng.randbytes(32))
    yield secret, csidh_model.action(primes, mine, peer)


CHECKS = (ecdh, x25519, csidh)
USABLE = {"ecdh": lambda info: "prime_curves" in info or info.get("ecdh_curves") != "none"}
