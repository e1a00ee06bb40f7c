"""Every core, by name. A new core adds one line here."""

from pkgutil import resolve_name

from litegf.gateware.core import Core

_CLASSES: tuple[str, ...] = (
    "polymul:Polymul",
    "gf2m:Gf2m",
    "simd:Simd",
    "modmul:Modmul",
    "mpint:Mpint",
    "keccak:Keccak",
    "fec:Fec",
    "aesgcm:Aesgcm",
    "hqc:Hqc",
    "lattice:Lattice",
    "sha2:Sha2",
    "channel:Channel",
)

CORES: dict[str, type[Core]] = {
    core.name: core for core in (resolve_name(f"litegf.gateware.{path}") for path in _CLASSES)
}
