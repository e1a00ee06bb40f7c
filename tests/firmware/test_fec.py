"""The `fec` command and its driver, by DMA and without, against reedsolo and bchlib."""

import random
from dataclasses import replace

import bchlib
import pytest

from litegf.gateware.fec import Fec
from litegf.host.client import Client, CommandError
from litegf.host.commands.validate import validate
from litegf.host.validation.fec import damaged
from litegf.soc.dma import dma_of
from litegf.soc.peripheral import add_core
from litegf.soc.presets import default_preset
from litegf.targets import sim
from tests.conftest import open_shell
from tests.gateware.fec_blocks import reedsolo_block

CORE = Fec()
N, K = 255, 239
PAINT, GUARD = b"\xa5", 8
LENGTH, UNSUPPORTED = -2, -3


def codeword(data):
    return bytes(reedsolo_block(CORE, data))


def spoiled(word, errors, rng):
    places = set(rng.sample(range(len(word)), errors))
    return bytes(s ^ rng.randint(1, 255) * (i in places) for i, s in enumerate(word))


def call(soc, operation, data, *, k=K, source=0, target=None, instance=0):
    """The driver's return value, each codeword's result, and the buffer afterwards."""
    target = source + len(data) + 4 if target is None else target
    reply = soc.command(
        f"test_fec {instance} {operation} {k} {source} {target} {data.hex() or '-'}"
    )
    return int(reply["code"]), reply["results"].split()[:-1], reply.bytes("buffer")


@pytest.mark.long_except("cfu")
def test_blocks_back_to_back_with_some_beyond_repair(either_soc):
    rng, soc = random.Random(1), Client(either_soc)
    data = [rng.randbytes(K) for _ in range(4)]
    assert soc.fec_encode(b"".join(data)) == b"".join(map(codeword, data))
    words = [spoiled(codeword(d), n, rng) for d, n in zip(data, (8, 20, 0, 3), strict=True)]
    data[1] = words[1][:K]
    assert soc.fec_decode(b"".join(words)) == (b"".join(data), 11, 1)
    assert soc.fec_encode(b"") == b"" and soc.fec_decode(b"") == (b"", 0, 0)


def test_the_reply_and_info_have_their_lines(soc):
    reply = soc.command(f"fec decode {'00' * 2 * N}")
    assert list(reply) == ["data", "errors", "failed", "core_cycles", "cold_cycles", "cycles"]
    assert 2 * N < int(reply["core_cycles"]) < reply.cycles
    info = soc.command("info")
    assert info["fec_code"] == "n=255,k=239,poly=11d,fcr=0,prim=1,gen=2,dual=0"
    assert [info[f"fec_{key}"] for key in ("radius", "data_bytes", "block_bytes")] == [
        "8",
        "239",
        "255",
    ]


@pytest.mark.long_except("cfu-[135]")
@pytest.mark.parametrize("seed", range(8))
def test_any_alignment_length_and_shortening(either_soc, seed):
    rng = random.Random(seed)
    k, source = rng.randint(1, 40), seed % 4
    data = rng.randbytes(rng.randint(1, 4 * k))
    pieces = [data[i : i + k] for i in range(0, len(data), k)]
    gap = rng.randrange(4)
    code, _, buffer = call(
        either_soc, "encode", data, k=k, source=source, target=source + len(data) + gap
    )
    encoded = b"".join(map(codeword, pieces))
    assert (code, buffer) == (0, PAINT * source + data + PAINT * gap + encoded + PAINT * GUARD)

    counts = [rng.choice([0, 1, 8, 15]) for _ in pieces]
    words = [spoiled(codeword(p), n, rng) for p, n in zip(pieces, counts, strict=True)]
    received = b"".join(words)
    code, results, buffer = call(either_soc, "decode", received, k=k, source=source, target=source)
    assert code == counts.count(15) and results == ["failed" if n == 15 else str(n) for n in counts]
    repaired = b"".join(
        w[:-16] if n == 15 else p for p, w, n in zip(pieces, words, counts, strict=True)
    )
    assert buffer == PAINT * source + repaired + received[len(data) :] + PAINT * GUARD


@pytest.mark.parametrize(
    ("operation", "size", "options"),
    [
        ("decode", 16, {}),
        ("decode", N + 1, {}),
        ("decode", N + 16, {}),
        ("encode", 5, {"k": 0}),
        ("encode", 5, {"k": K + 1}),
        ("encode", 5, {"target": 0}),
        ("encode", 5, {"source": 15, "target": 0}),
        ("decode", 20, {"target": 19}),
    ],
)
def test_a_bad_job_is_refused_and_writes_nothing(soc, operation, size, options):
    code, results, buffer = call(soc, operation, b"\1" * size, **options)
    assert code < 0 and (code == LENGTH) == ("target" not in options)
    assert not results and buffer.replace(PAINT, b"") == b"\1" * size


@pytest.mark.parametrize("case", ["misuse", pytest.param("stall", marks=pytest.mark.long)])
def test_the_next_job_is_right_after_one_that_fails(either_soc, case):
    either_soc.command(f"test_fec_{case}")


def soc_with(core, **changes):
    return open_shell(replace(default_preset(), cores=(core,), omit=("bench",), **changes))


@pytest.mark.long
@pytest.mark.parametrize("dma", [True, False])
def test_wide_symbols_interleaved_with_erasures(dma):
    core, rng = Fec(code="kp4,n=60,k=50", depth=3, erasures=True), random.Random(2)

    def packed(symbols, order="big"):
        return b"".join(symbol.to_bytes(2, order) for symbol in symbols)

    data = [rng.getrandbits(10) for _ in range(150)]
    block = reedsolo_block(core, data)
    with soc_with(core, dma=dma) as shell:
        soc = Client(shell)
        soc.selftest()
        assert validate(soc, [], range(10)) == 0
        assert soc.fec_encode(packed(data)) == packed(block)
        received = [s ^ 0x3FF * (i < 30) for i, s in enumerate(block)]
        assert soc.fec_decode(packed(block + received), range(180, 210)) == (
            2 * packed(data),
            30,
            0,
        )
        for erasures, cause in (([4, 4], "repeated"), ([180], "out of range")):
            with pytest.raises(CommandError, match=cause):
                soc.fec_decode(packed(block), erasures)
        with pytest.raises(CommandError, match="out of range for the field"):
            soc.fec_encode(packed([0x400, *data[1:]]))

        received = [s ^ (i in (0, 2, 5) or i % 3 == 1) for i, s in enumerate(block)]
        code, results, _ = call(shell, "decode", 2 * packed(received, "little"), k=50, source=1)
        assert (code, results) == (2, 2 * ["1", "failed", "2"])


@pytest.mark.long
@pytest.mark.parametrize(("depth", "dma"), [(1, True), (6, False)])
def test_lanes_change_no_reply(depth, dma):
    core, rng = Fec(code="n=63,k=59,poly=11d", depth=depth, lanes=4), random.Random(5)
    data = rng.randbytes(59 * depth)
    block = bytes(reedsolo_block(core, data))
    received = bytes(s ^ (i < 2 * depth) for i, s in enumerate(block))
    with soc_with(core, dma=dma) as shell:
        soc = Client(shell)
        soc.selftest()
        assert validate(soc, [], range(3)) == 0
        assert soc.fec_encode(2 * data) == 2 * block
        assert soc.fec_decode(block + received + received) == (3 * data, 4 * depth, 0)
        code, results, _ = call(shell, "decode", received + block, k=59, source=1)
        assert (code, results) == (0, ["2"] * depth + ["0"] * depth)


@pytest.mark.long
def test_ccsds_frames_in_the_dual_basis_survive_a_burst():
    core, rng = Fec(code="ccsds", depth=5), random.Random(4)
    data = rng.randbytes(5 * 223)
    frame = bytes(reedsolo_block(core, data))
    received = bytes(s ^ 0xFF * (500 <= i < 580) for i, s in enumerate(frame))
    with soc_with(core) as shell:
        soc = Client(shell)
        soc.selftest()
        assert validate(soc, [], range(3)) == 0
        assert soc.fec_encode(2 * data) == 2 * frame
        assert soc.fec_decode(frame + received) == (2 * data, 80, 0)
        # One symbol more is too many for the first codeword alone.
        received = received[:580] + bytes([received[580] ^ 1]) + received[581:]
        left = bytes(received[i] if i % 5 == 0 else s for i, s in enumerate(data))
        assert soc.fec_decode(received) == (left, 64, 1)


class TwoCodes(sim.SimSoC):
    def __init__(self, preset, **options):
        super().__init__(preset, **options)
        second = add_core(self, Fec(code="dvb"), name="second")
        dma_of(self).attach(second)


@pytest.mark.long
def test_each_handle_reaches_its_own_core(monkeypatch):
    monkeypatch.setattr(sim, "SimSoC", TwoCodes)
    first, data = Fec(code="datamatrix,n=8,k=3", units="decoder"), b"abc"
    with soc_with(first) as shell:
        for instance, word in enumerate([bytes(reedsolo_block(first, data)), codeword(data)]):
            received = b"?" + word[1:]
            code, results, buffer = call(
                shell, "decode", received, k=3, target=0, instance=instance
            )
            assert (code, results, buffer[:3]) == (0, ["1"], data)
        assert call(shell, "encode", data, k=3, instance=0)[0] == UNSUPPORTED
        code, _, buffer = call(shell, "encode", data, k=3, instance=1, target=3)
        assert (code, buffer[3:-GUARD]) == (0, codeword(data))
        Client(shell).selftest()
        with pytest.raises(CommandError, match="no encoder"):
            Client(shell).fec_encode(data)


@pytest.mark.long
def test_nand_sectors_as_linux_writes_them():
    core, rng = Fec(code="m=13,t=4", keep_parity=True), random.Random(3)
    data = rng.randbytes(512)
    sector = data + bchlib.BCH(4, m=13).encode(data)
    with soc_with(core) as shell:
        Client(shell).selftest()
        assert validate(Client(shell), [], range(10)) == 0
        assert Client(shell).fec_encode(data) == sector
        received = bytes(damaged(core.parsed_code, list(sector), 4, rng))
        reply = shell.command(f"fec decode {sector.hex()}{received.hex()}")
        assert (reply.bytes("codeword"), reply.bytes("data")) == (2 * sector, 2 * data)
        assert (reply["errors"], reply["failed"]) == ("4", "0")
        blank = b"\xff" * 99 + b"\xf3" + b"\xff" * (len(sector) - 100)
        assert Client(shell).fec_decode(blank) == (b"\xff" * 512, 2, 0)


@pytest.mark.long
def test_a_bch_code_whose_data_are_not_whole_bytes():
    with soc_with(Fec(code="bch,n=31,k=21,poly=25"), dma=False) as shell:
        soc = Client(shell)
        soc.selftest()
        assert validate(soc, [], range(10)) == 0
        # POCSAG's synchronisation word, 7cd215d8, without its last bit.
        assert soc.fec_encode(bytes.fromhex("0f9a42")).hex() == "0f9a42bb00"
        with pytest.raises(CommandError, match="5 bits at most"):
            soc.fec_encode(bytes.fromhex("0f9a422f9a42"))
        received = bytes.fromhex("0e9a42bb40" + "2f9a42bb00")
        assert soc.fec_decode(received) == (bytes.fromhex("0f9a42" + "2f9a42"), 2, 1)
