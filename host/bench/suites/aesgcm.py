"""The aesgcm core: alone on its streams, under the cipher library, and in the link."""

from random import Random

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, packet, wide_message
from litegf.gateware.aesgcm.packets import (
    BLOCK_BYTES,
    KEY_SIZES,
    SINK,
    SOURCE,
    WIDE_SOURCE,
    WORD_BYTES,
)
from litegf.gateware.fec import Fec
from litegf.host.bench.headlines import Headline, Peer
from litegf.host.bench.lab import Lab, Lacking
from litegf.host.bench.sources import Source
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.client import Client
from litegf.host.testbench import Testbench
from litegf.host.validation.fec import damaged
from litegf.soc.presets import PRESETS
from litegf.soc.resources import Resources

# Each build, with its aims in LUTs and in cycles a block.
_BUILDS = {"Default": (Aesgcm(), 3000, 12), "Folded": (Aesgcm(folded=True), 1500, 48)}
_LONG, _SHORT, _MESSAGES = 16_384, 64, 8
_IV, _TAG_BYTES = bytes(range(12)), 16
_FRAMES = 15  # as many as the preset's shell has room for


def _area_row(name: str, used: Resources, luts: int) -> list[Figure]:
    return [
        Figure(name, used.luts, "LUTs", "synthesised", at_most=luts),
        Figure(name, used.flip_flops, "flip-flops", "synthesised"),
        Figure(name, used.block_rams, "RAMB36", "synthesised"),
    ]


@slow
def area(lab: Lab) -> Table:
    def row(name: str, core: Aesgcm, luts: int) -> list[Figure]:
        return _area_row(name, lab.area(core.create()), luts)

    figures = []
    for name, (core, luts, _) in _BUILDS.items():
        mhz = round(lab.frequency(core.create()))
        figures += [*row(name, core, luts), Figure(name, mhz, "MHz", "routed", at_least=100)]
    figures += row("Folded, without the buffer", Aesgcm(folded=True, hold=0), 1400)
    return Table("`aesgcm`'s area", figures, rows="Build")


def cycles_a_message(bench: Testbench, key_size: int, size: int) -> float:
    """From one verdict to the next, while messages are sealed back to back."""
    packets = [packet(Command.KEY, bytes(key_size))]
    packets += [packet(Command.SEAL, _IV, b"", bytes(size), _TAG_BYTES)] * _MESSAGES
    sent = [payload for words in packets for payload in SINK.packet(words)]
    answer = (size + _TAG_BYTES) // WORD_BYTES + 1
    given = bench.exchange({"sink": sent}, {"source": 1 + _MESSAGES * answer})["source"]
    assert set(SOURCE.values(given.payloads)[::answer]) == {Verdict.DONE}
    return (given.cycles[-1] - given.cycles[0]) / _MESSAGES


def cycles_a_block(bench: Testbench, key_size: int) -> float:
    return round(cycles_a_message(bench, key_size, _LONG) / (_LONG // BLOCK_BYTES), 1)


def line_rate(lab: Lab) -> Table:
    lab.uses(*(core for core, _, _ in _BUILDS.values()))
    figures = []
    for name, (core, _, aim) in _BUILDS.items():
        with Testbench(core) as bench:
            for key_size in (16, 32):
                row, at_most = f"{name}, AES-{8 * key_size}", aim if key_size == 16 else None
                block = cycles_a_block(bench, key_size)
                short = round(cycles_a_message(bench, key_size, _SHORT))
                figures += [
                    Figure(row, block, column="A block", at_most=at_most, bits=8 * BLOCK_BYTES),
                    Figure(row, short, column=f"A message of {_SHORT} bytes"),
                ]
    note = (
        "Messages are sealed back to back. A block's cycles are a 16 KiB message's over its blocks."
    )
    return Table("`aesgcm` on a stream", figures, note=note, rows="Build and key")


def cycles_a_wide_message(bench: Testbench, key_size: int, size: int) -> float:
    bench.exchange({"sink": SINK.packet(packet(Command.KEY, bytes(key_size)))}, {"source": 1})
    sent = wide_message(Command.SEAL, _IV, b"", bytes(size), _TAG_BYTES) * (1 + _MESSAGES)
    given = bench.exchange({"wide_sink": sent}, {"wide_source": len(sent)})["wide_source"]
    ends = slice(size // BLOCK_BYTES - 1, None, size // BLOCK_BYTES)
    assert set(WIDE_SOURCE.values(given.payloads[ends], "verdict")) == {Verdict.DONE}
    return (given.cycles[ends][-1] - given.cycles[ends][0]) / _MESSAGES


@slow
def unrolled(lab: Lab) -> Table:
    core, row = Aesgcm(unrolled=True), "Unrolled"
    used, mhz = lab.area(core.create()), round(lab.frequency(core.create()))
    figures = [*_area_row(row, used, 15_000), Figure(row, mhz, "MHz", "routed")]
    lab.uses(core)
    with Testbench(core) as bench:
        for size, aim in ((_LONG, 20), (_SHORT, 8)):
            cycles = max(cycles_a_wide_message(bench, each, size) for each in KEY_SIZES)
            rate, column = round(8 * size * mhz / cycles / 1000, 1), f"{size:,} bytes"
            figures.append(Figure(row, rate, "Gbit/s", "derived", column=column, at_least=aim))
    note = (
        "Messages of these sizes, sealed back to back at the routed clock, under any size of key. "
        "BLu85's core takes 22,463 LUTs for 12.8 Gbit/s, on Kintex UltraScale."
    )
    return Table("`aesgcm` on its wide streams", figures, note=note, rows="Build")


def from_firmware(lab: Lab) -> Table:
    aims = {("seal", _LONG): 1.5, ("open", _LONG): 2.5, ("seal", _SHORT): 1500 / _SHORT}
    shell, rng, figures = lab.shell, Random(1), []
    if shell.command("info")["gcm_backend"] != "aesgcm":
        raise Lacking("this SoC has no aesgcm core")
    for size in (_LONG, _SHORT):
        key, text = rng.randbytes(16).hex(), rng.randbytes(size).hex()
        sealed = shell.command(f"gcm seal {key} {_IV.hex()} - {text}")
        opened = shell.command(
            f"gcm open {key} {_IV.hex()} - {sealed['ciphertext']} {sealed['tag']}"
        )
        assert opened["plaintext"] == text
        counted = shell.command(f"aes ctr {key} {bytes(BLOCK_BYTES).hex()} {text}")
        for job, reply in {"seal": sealed, "open": opened, "CTR": counted}.items():
            what, aim = f"AES-128, {job}, {size:,} bytes", aims.get((job, size))
            figures += [
                Figure(what, reply.cycles, bits=8 * size),
                Figure(what, round(reply.cycles / size, 2), "cycles a byte", at_most=aim),
            ]
    note = "With the key schedule and the wipe. Opening reads the text twice."
    return Table("GCM and CTR from firmware, on `aesgcm`", figures, note=note, rows="Job")


@slow
def link(lab: Lab) -> Table:
    preset, rng, figures = PRESETS["link"], Random(1), []
    (fec,) = (core for core in preset.cores if isinstance(core, Fec))
    code = fec.parsed_code

    def at_the_radius(block: bytes) -> bytes:
        words = (list(block[i :: fec.depth]) for i in range(fec.depth))
        rows = zip(*(damaged(code, word, code.radius, rng) for word in words), strict=True)
        return bytes(symbol for row in rows for symbol in row)

    with lab.start(preset) as shell:
        size = int(Client(shell).info()["link_frame_bytes"])
        payload = size - 8 - len(_IV)
        for count, what in ((_FRAMES, f"{_FRAMES} frames"), (1, "one frame")):
            key, ivs = rng.randbytes(32), (n.to_bytes(len(_IV), "big") for n in range(count))
            frames = b"".join(rng.randbytes(8) + iv + rng.randbytes(payload) for iv in ivs)
            sent = shell.command(f"link send {key.hex()} {frames.hex()}")
            blocks, length = sent.bytes("blocks"), len(sent.bytes("blocks")) // count
            noisy = (at_the_radius(blocks[i : i + length]) for i in range(0, len(blocks), length))
            received = shell.command(f"link receive {key.hex()} {b''.join(noisy).hex()}")
            assert received.bytes("frames") == frames
            assert int(received["errors"]) == count * fec.depth * code.radius
            for job, reply in ((f"Receive {what}", received), (f"Send {what}", sent)):
                rate = round(8 * payload * count * preset.sys_clk_freq / 1e6 / reply.cycles, 1)
                aim = (200 if reply is received else 88) if count == _FRAMES else None
                figures += [
                    Figure(job, reply.cycles),
                    Figure(job, rate, "Mbit/s", column="Payload", at_least=aim),
                ]
    note = (
        "The `link` preset, with cold caches: AES-256-GCM in CCSDS frames at depth 5, received "
        "with 16 errors in every codeword."
    )
    return Table("The telemetry link", figures, note=note, rows="Job")


JOB = "Ciphers and hashes"
BENCHMARKS = (line_rate, area, unrolled, from_firmware, link)


def _a_block(lab: Lab) -> float:
    with Testbench(Aesgcm()) as bench:
        return cycles_a_block(bench, 16)


_BLU85 = Source(
    "BLu85", "The README of github.com/BLu85/AES-GCM-128-192-256-bits: a block a cycle at 100 MHz."
)
_GMU = Source("GMU", "Cryptology ePrint Archive 2023/484: 11 cycles at 199 MHz.", second_hand=True)
HEADLINES = (
    Headline(
        job="AES-128-GCM, a block",
        cell=("aesgcm.line_rate", "Default, AES-128", "A block"),
        again=_a_block,
        cores=("aesgcm",),
        alone=("aesgcm.area", "Default"),
        peers=(
            Peer(_BLU85, "Kintex UltraScale", "22,463 LUTs", 1 / 100),
            Peer(_GMU, "FPGA", "3,303 LUTs", 11 / 199),
        ),
    ),
)
