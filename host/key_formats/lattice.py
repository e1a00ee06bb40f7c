"""The keys of ML-KEM and ML-DSA in PKCS #8 and SubjectPublicKeyInfo, which asn1crypto lacks."""

from typing import Any, ClassVar, NamedTuple

from asn1crypto import core

from litegf.host.transport.arguments import integer


class Scheme(NamedTuple):
    """Its object identifier, and sizes in bytes."""

    identifier: str
    seed: int
    public: int
    expanded: int


_NIST = "2.16.840.1.101.3.4"
SCHEMES = {
    "ML-KEM-512": Scheme(f"{_NIST}.4.1", 64, 800, 1632),
    "ML-KEM-768": Scheme(f"{_NIST}.4.2", 64, 1184, 2400),
    "ML-KEM-1024": Scheme(f"{_NIST}.4.3", 64, 1568, 3168),
    "ML-DSA-44": Scheme(f"{_NIST}.3.17", 32, 1312, 2560),
    "ML-DSA-65": Scheme(f"{_NIST}.3.18", 32, 1952, 4032),
    "ML-DSA-87": Scheme(f"{_NIST}.3.19", 32, 2592, 4896),
}
_NAMES = {scheme.identifier: name for name, scheme in SCHEMES.items()}


class Private(NamedTuple):
    """A file holds either, or both."""

    seed: bytes | None
    expanded: bytes | None


def named(family: str, level: int) -> str:
    name = f"{family}-{integer('level', level)}"
    if name not in SCHEMES:
        *others, last = (each.rpartition("-")[2] for each in SCHEMES if each.startswith(family))
        raise ValueError(f"level must be {', '.join(others)} or {last}, not {level}")
    return name


class _Algorithm(core.Sequence):
    _fields: ClassVar = [("algorithm", core.ObjectIdentifier)]


class _Both(core.Sequence):
    _fields: ClassVar = [("seed", core.OctetString), ("expanded", core.OctetString)]


class _Choice(core.Choice):
    _alternatives: ClassVar = [
        ("seed", core.OctetString, {"implicit": 0}),
        ("expanded", core.OctetString),
        ("both", _Both),
    ]


class PrivateKeyInfo(core.Sequence):
    _fields: ClassVar = [
        ("version", core.Integer),
        ("algorithm", _Algorithm),
        ("key", core.OctetString),
    ]

    def private(self) -> Private:
        choice = _Choice.load(self["key"].native, strict=True)
        parts = choice.native if choice.name == "both" else {choice.name: choice.native}
        return Private(parts.get("seed"), parts.get("expanded"))


class PublicKeyInfo(core.Sequence):
    _fields: ClassVar = [("algorithm", _Algorithm), ("key", core.OctetBitString)]


def name_in(info: Any) -> str:
    """Raises KeyError for any other algorithm."""
    return _NAMES[info["algorithm"]["algorithm"].dotted]


def dumped(name: str, seed: bytes, pk: bytes) -> tuple[bytes, bytes]:
    """The private key is the seed alone, as `cryptography` writes it."""
    algorithm = {"algorithm": SCHEMES[name].identifier}
    private = {"version": 0, "algorithm": algorithm, "key": _Choice({"seed": seed}).dump()}
    return PrivateKeyInfo(private).dump(), PublicKeyInfo({"algorithm": algorithm, "key": pk}).dump()
