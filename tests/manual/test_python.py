"""Each Python example runs, given what its page takes for granted, and does what the page says."""

import hashlib
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import litex
import pytest
from amaranth import Fragment, Module
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from litex.soc.integration.builder import Builder
from litex.soc.interconnect.stream import Endpoint

from litegf.gateware.fec import Fec
from litegf.gateware.gf2m import Field, Gf2m
from litegf.gateware.modmul import Modmul
from litegf.gateware.polymul import Polymul
from litegf.gateware.simd import Simd
from litegf.host.client import Client
from litegf.soc.peripheral import add_core
from tests.examples.test_bridge import server  # noqa: F401
from tests.manual.pages import by_name
from tests.soc.test_peripheral import bare_soc

BLOCKS = by_name(
    "python",
    [
        "test_subtract",
        "RemoteCore",
        "add_dma",
        "add_library",
        "CFU_CPU",
        "Aesgcm",
        "Receiver",
        "create_unit",
        "decoder_sink",
        "endpoint",
        "reduction_free_degrees",
        "Mode",
        "Field",
        "add_core",
        "operations",
        "simulate",
        "ec_keygen",
    ],
)


def ran(name, **given):
    given["__name__"] = "example"  # Migen names signals after it
    exec(BLOCKS[name], given)
    return SimpleNamespace(**given)


def stream_of_bytes():
    return SimpleNamespace(source=Endpoint([("data", 8)]))


def parts(design):
    return len(Fragment.get(design, None).subfragments)


def test_the_cores_models():
    """These examples hold their own assertions."""
    assert ran("Mode").core.levels == "ppp"
    assert Fragment.get(ran("reduction_free_degrees").multiplier, None).statements


def test_the_cores_options():
    names = {kind.__name__: kind for kind in (Polymul, Gf2m, Field, Modmul, Fec)}
    cores = [eval(line, names) for line in BLOCKS["Field"].splitlines()]
    assert [core.name for core in cores] == ["polymul", "gf2m", "modmul", "fec"]


def test_amaranth_designs():
    design = ran("operations", m=Module())
    assert design.codes["mul"] == 0x10 and parts(design.m) == 1
    design = ran("create_unit", m=Module())
    assert set(design.decoder.signature.members) >= {"sink", "source"}
    assert "decoder_sink" in design.both.signature.members and parts(design.m) == 2
    design = ran("Receiver", m=Module()).m
    assert design.submodules.down.key_sink and design.submodules.up.symbol_source
    assert parts(design) == 2


def test_cores_join_a_soc():
    assert ran("add_core", soc=bare_soc()).soc.simd.core == Simd()
    assert ran("decoder_sink", soc=bare_soc(), Fec=Fec, demodulator=stream_of_bytes()).soc.uplink
    soc = ran("add_dma", soc=bare_soc(), Fec=Fec, add_core=add_core).soc
    assert "dma" in soc.bus.masters


def test_custom_instructions():
    parser = SimpleNamespace(soc_argdict={"cpu_variant": "standard"})
    soc = ran("CFU_CPU", BaseSoC=bare_soc, parser=parser, Simd=Simd).soc
    assert soc.cpu.variant == "full+cfu" and soc.simd


def test_streams_are_endpoints():
    message = {"iv": bytes(12), "header": b"to", "plaintext": b"secret"}
    framer = SimpleNamespace(source=Endpoint([("data", 32)]))
    example = ran("Aesgcm", m=Module(), soc=bare_soc(), framer=framer, **message)
    assert parts(example.m) == 1 and example.words and example.soc.uplink.core.hold == 4096
    ran("endpoint", soc=example.soc, first=framer, second=example.uplink)


def test_the_library_joins_a_build(tmp_path):
    builder = ran("add_library", builder=Builder(bare_soc(), output_dir=tmp_path)).builder
    assert "liblitegf" in dict(builder.software_packages)


def test_the_client(capsys):
    ran("simulate")
    assert capsys.readouterr().out.startswith("0xc1 ")


def test_keys_and_signatures(soc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theirs, scheme = ec.derive_private_key(7, ec.SECP256R1()), ec.ECDSA(hashes.SHA256())
    form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    Path("theirs.pub").write_bytes(theirs.public_key().public_bytes(*form))
    given = {"message": b"hello", "their_signature": theirs.sign(b"hello", scheme)}
    example = ran("ec_keygen", soc=Client(soc), hashlib=hashlib, Path=Path, **given)
    serialization.load_pem_public_key(example.public).verify(example.signature, b"hello", scheme)


@pytest.mark.long
def test_the_bridge(server, monkeypatch, capsys):  # noqa: F811
    port, table = server
    monkeypatch.chdir(table.parent)
    monkeypatch.setattr(litex, "RemoteClient", partial(litex.RemoteClient, "127.0.0.1", port))
    ran("RemoteCore").bus.close()
    assert "0xc1" in capsys.readouterr().out.splitlines()
