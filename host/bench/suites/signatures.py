"""ECDSA, ECDH on prime curves and Ed25519 on mpint."""

from litegf.gateware.catalogue.curves import PRIME_CURVES, PrimeCurve
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab
from litegf.host.bench.sources import Source
from litegf.host.bench.suites.mpint import OTBN
from litegf.host.bench.table import Figure, Table
from litegf.host.client import Client

_KEY, _MESSAGE = b"\x5a" * 32, bytes(range(32))
_P256_AIMS = {"Sign": 250_000, "Verify": 265_000, "Shared secret": 190_000}
_ED25519_AIMS = {"Sign": 230_000, "Verify": 240_000}


def _prime_curve_cycles(soc: Client, curve: PrimeCurve) -> dict[str, int]:
    name, d, digest = curve.name, curve.order // 3, bytes(range(curve.size))
    _, point = soc.ec_keygen(name, d)
    cycles = [soc.cycles]
    signature = soc.ecdsa_sign(name, d, digest)
    cycles.append(soc.cycles)
    soc.ecdsa_verify(name, point, digest, signature)
    cycles.append(soc.cycles)
    soc.ecdh_secret(name, d, point)
    jobs = ("Public key", "Sign", "Verify", "Shared secret")
    return dict(zip(jobs, filter(None, [*cycles, soc.cycles]), strict=True))


def ed25519_cycles(soc: Client) -> dict[str, int]:
    _, pk = soc.ed25519_keygen(_KEY)
    cycles = [soc.cycles]
    signature = soc.ed25519_sign(_KEY, _MESSAGE)
    cycles.append(soc.cycles)
    soc.ed25519_verify(pk, _MESSAGE, signature)
    jobs = ("Public key", "Sign", "Verify")
    return dict(zip(jobs, filter(None, [*cycles, soc.cycles]), strict=True))


def prime_curves(lab: Lab) -> Table:
    figures = [
        Figure(
            curve.names[0],
            cycles,
            at_most=_P256_AIMS.get(job) if curve.nist_name == "P-256" else None,
            column=job,
            timed=True,
        )
        for curve in PRIME_CURVES
        for job, cycles in _prime_curve_cycles(Client(lab.shell), curve).items()
    ]
    note = "With RFC 6979's nonce and the points' validation, and without hashing the message."
    return Table("ECDSA and ECDH on prime curves", figures, note=note, rows="Curve")


def ed25519(lab: Lab) -> Table:
    figures = [
        Figure(job, cycles, at_most=_ED25519_AIMS.get(job), timed=True)
        for job, cycles in ed25519_cycles(Client(lab.shell)).items()
    ]
    note = (
        "Of 32 bytes. Signing includes the public key's cycles, which firmware need pay only once."
    )
    return Table("Ed25519", figures, note=note, rows="Job")


JOB = "Prime fields and signatures"
BENCHMARKS = (prime_curves, ed25519)
_CORTEX_M4 = Source("P256-Cortex-M4", "The README of github.com/Emill/P256-Cortex-M4.")
HEADLINES = (
    Headline(
        job="P-256 verification",
        timed_in="times.prime",
        cell=("signatures.prime_curves", "P-256", "Verify"),
        again=lambda lab: _prime_curve_cycles(Client(lab.shell), PRIME_CURVES[0])["Verify"],
        cores=("mpint",),
        peers=(
            Peer(OTBN, "a coprocessor", cycles=420_220),
            Peer(_CORTEX_M4, "software", "none", cycles=976_000),
        ),
    ),
)
