"""The channel core: its Viterbi decoder beside libfec's, and the whole downlink."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from subprocess import run
from sys import executable
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from numpy.random import Generator

from litegf.gateware.channel import Channel
from litegf.gateware.channel.conventions import CONSTRAINT, GENERATORS
from litegf.gateware.link import Receiver, Transmitter
from litegf.gateware.link.sdls import HEAD_BYTES, IV_OFFSET
from litegf.host import libfec
from litegf.host.bench.lab import Lab, Lacking
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.downlink.simulated import SimulatedLink, streamed, symbol_words
from litegf.host.downlink.symbols import Bits, Soft
from litegf.host.testbench import Testbench
from litegf.soc.presets import PRESETS

_PRESET = PRESETS["link"]
_CHANNEL = next(core for core in _PRESET.cores if isinstance(core, Channel))
_SHALLOW = replace(_CHANNEL, depth=1)
_AMPLITUDE = 40
_RUN_BITS = 1_000_000
# Eb/N0 in dB on both sides of the error rate, and the runs at each. Errors come in bursts of about
# four, so these give the loss to about 0.04 dB.
_ERROR_RATE, _POINTS = 1e-5, {4.1: 40, 4.4: 60}
_CURVES = {
    "Rate 1/2, depth 1": (_SHALLOW, (2.0, 2.2, 2.4, 2.6, 2.8)),
    "Rate 1/2, depth 5": (_CHANNEL, (2.0, 2.1, 2.2, 2.3, 2.4)),
    "Rate 7/8, depth 5": (replace(_CHANNEL, rate="7/8"), (4.2, 4.4, 4.6, 4.7)),
}
_POOL = 14  # frames, which are whole periods of rate 7/8
_FILE_ROUNDS = 180
_MOST_BITS, _ENOUGH_LOST = 4_000_000, 30


def _noisy(symbols: Bits, bits: int, decibels: float, rng: Generator) -> Soft:
    """After white Gaussian noise, at this Eb/N0 for so many bits of data."""
    sigma = np.sqrt(len(symbols) / (2 * bits * 10 ** (decibels / 10)))
    signal = 2 * symbols.astype(np.float32) - 1 + sigma * rng.standard_normal(len(symbols), "f")
    return np.clip(np.rint(_AMPLITUDE * signal), -127, 127).astype(np.int8)


def _sent(channel: Channel, frames: list[bytes], key: bytes | None = None) -> Bits:
    with SimulatedLink(channel, key, receives=False) as link:
        return np.concatenate(list(link.send(frames)))


@slow
def area(lab: Lab) -> Table:
    row, used = "The Viterbi decoder", lab.area(_CHANNEL.create_unit("decoder"))
    mhz = int(lab.frequency(_CHANNEL.create_unit("decoder")))
    figures = [
        Figure(row, used.luts, "LUTs", "synthesised", at_most=2400),
        Figure(row, used.flip_flops, "flip-flops", "synthesised"),
        Figure(row, used.block_rams, "RAMB36", "synthesised"),
        Figure(row, mhz, "MHz", "routed", at_least=180),
    ]
    note = "The Viterbi decoder has every rate and the search for the pairing. Its MHz are Mbit/s."
    return Table("The Viterbi decoder alone", figures, note=note, rows="Build")


def _error_rates(bench: Testbench, decibels: float, runs: int) -> list[float]:
    """Ours and libfec's, on the same symbols."""
    rng, errors = np.random.default_rng(round(10 * decibels)), np.zeros(2)
    for _ in range(runs):
        bits = rng.integers(2, size=_RUN_BITS, dtype=np.uint8)
        taps = ([g >> age & 1 for age in reversed(range(CONSTRAINT))] for g in GENERATORS)
        first, second = (np.convolve(bits, each)[: len(bits)] % 2 for each in taps)
        soft = _noisy(np.stack([first, 1 - second], axis=1).ravel(), len(bits), decibels, rng)
        given = streamed(bench, "symbol_sink", symbol_words([soft]), "bit_source")
        ours = np.concatenate([payloads & 1 for (payloads,) in given])
        # The last bits have no tail to protect them.
        errors += [np.sum((each != bits)[:-64]) for each in (ours, libfec.viterbi(soft))]
    return list(errors / (runs * _RUN_BITS))


@slow
def coding_loss(lab: Lab) -> Table:
    if not libfec.library():
        raise Lacking("libfec is missing: install libfec-dev")
    lab.uses(core := Channel(framed=False))
    with Testbench(core) as bench:
        rates = np.array([_error_rates(bench, *point) for point in _POINTS.items()])
    figures, needed = [], []
    for name, column in zip(("`channel`", "libfec"), rates.T, strict=True):
        slope, offset = np.polyfit(np.log(column), list(_POINTS), 1)
        needed.append(float(slope * np.log(_ERROR_RATE) + offset))
        figures += [
            Figure(name, round(1e6 * rate, 1), "bits a million", column=f"Wrong at {decibels} dB")
            for decibels, rate in zip(_POINTS, column, strict=True)
        ]
        figures.append(
            Figure(name, round(needed[-1], 2), "dB", "derived", column="For 10 a million")
        )
    loss = round(needed[0] - needed[1], 2)
    figures.append(Figure("`channel`", loss, "dB", "derived", at_most=0.25, column="Loss"))
    note = "Rate 1/2, by Eb/N0. Both decode the same soft symbols of 8 bits: "
    note += (
        " and ".join(f"{runs} Mbit at {decibels} dB" for decibels, runs in _POINTS.items()) + "."
    )
    return Table("The Viterbi decoder beside libfec", figures, note=note, rows="Decoder")


def _frame_error_rate(
    link: SimulatedLink, frames: list[bytes], sent: Bits, decibels: float
) -> float:
    rng, size = np.random.default_rng(round(10 * decibels)), len(frames[0])
    bits, rounds = 8 * size * len(frames), 0
    data = bytearray()

    def signal() -> Iterator[Soft]:
        nonlocal rounds
        for rounds in count(1):
            yield _noisy(sent, bits, decibels, rng)
            # Two rounds may still be on their way.
            missing = (rounds - 2) * len(frames) - len(data) // size
            if rounds * bits >= _MOST_BITS or missing >= _ENOUGH_LOST:
                return

    for piece in link.receive(signal()):
        data += piece
    received = [bytes(data[i : i + size]) for i in range(0, len(data), size)]
    if not set(received) <= set(frames):
        raise ValueError("the chain gave a frame that was not sent")
    return 1 - len(received) / (rounds * len(frames))


@slow
def frame_error_rate(lab: Lab) -> Table:
    lab.uses(*(kind(channel=c) for kind in (Receiver, Transmitter) for c in (_SHALLOW, _CHANNEL)))
    figures, rng = [], np.random.default_rng(1)
    for name, (channel, points) in _CURVES.items():
        frames = [rng.bytes(channel.frame_bytes) for _ in range(_POOL)]
        # The second round can follow itself.
        sent = np.split(_sent(channel, 2 * frames), 2)[1]
        with SimulatedLink(channel, None, receives=True) as link:
            for decibels in points:
                link.restart(channel)
                rate = round(1000 * _frame_error_rate(link, frames, sent, decibels), 1)
                figures.append(Figure(f"{decibels}", rate, "frames a thousand", column=name))
    note = (
        "The whole chain's gateware, from soft symbols in white Gaussian noise. A point ends at "
        f"{_ENOUGH_LOST} lost frames or {_MOST_BITS // 10**6} Mbit, so the lowest rest on a few. "
        "Eb is for a bit of a frame, so it pays for the parity and the marker."
    )
    figures.sort(key=lambda figure: float(figure.what))
    return Table("Frame error rate", figures, note=note, rows="Eb/N0 (dB)")


@slow
def line_rate(lab: Lab) -> Table:
    chain, rng = Receiver(channel=_CHANNEL, sdls=True), np.random.default_rng(1)
    lab.uses(chain, Transmitter(channel=_CHANNEL))
    key, size, sealed = rng.bytes(32), chain.frame_bytes, []
    frames = [bytes(HEAD_BYTES - 1) + bytes([n]) + rng.bytes(size - HEAD_BYTES) for n in range(12)]
    for frame in frames:
        head, payload = frame[:HEAD_BYTES], frame[HEAD_BYTES:]
        sealed.append(head + AESGCM(key).encrypt(head[IV_OFFSET:], payload, bytes(HEAD_BYTES)))
    words = next(symbol_words([_noisy(_sent(_CHANNEL, sealed), 8 * size * len(frames), 3, rng)]))
    with SimulatedLink(_CHANNEL, key, receives=True) as link:
        wanted = {"frame_source": size * len(frames), "verdict_source": len(frames)}
        payloads, cycles = link.bench.exchange({"symbol_sink": words.tobytes()}, wanted)[
            "frame_source"
        ]
    if bytes(payload & 0xFF for payload in payloads) != b"".join(frames):
        raise ValueError("the chain gave a wrong frame")
    period = (cycles[-2 * size] - cycles[0]) / (len(frames) - 2)
    megabits = round(8 * size / period * (_PRESET.core_clk_freq or _PRESET.sys_clk_freq) / 1e6, 1)
    row = "Soft symbols to opened frames"
    figures = [
        Figure(row, period, column="Frame to frame"),
        Figure(row, megabits, "Mbit/s", "derived", at_least=130),
    ]
    note = (
        "`Receiver` on its streams, with AES-256-GCM at depth 5 and an Eb/N0 of 3 dB. The bits are "
        "those of the opened frames, at the `link` preset's clock."
    )
    return Table("The downlink on streams", figures, note=note, rows="Job")


@slow
def files(lab: Lab) -> Table:
    lab.uses(Receiver(channel=_SHALLOW), Transmitter(channel=_SHALLOW))
    rng = np.random.default_rng(1)
    frames = [rng.bytes(_SHALLOW.frame_bytes) for _ in range(_POOL)]
    sent = np.tile(_sent(_SHALLOW, frames), _FILE_ROUNDS)
    with (
        TemporaryDirectory(prefix="litegf-") as scratch,
        SimulatedLink(_SHALLOW, None, receives=True),
    ):
        symbols, output = Path(scratch, "symbols"), Path(scratch, "frames")
        _noisy(sent, len(sent) // 2, 5, rng).tofile(symbols)
        start = perf_counter()
        program = Path(executable).with_name("litegf")
        run([program, "link", "receive", "ccsds", symbols, output], check=True, capture_output=True)
        seconds = perf_counter() - start
        if output.read_bytes() != b"".join(frames) * _FILE_ROUNDS:
            raise ValueError("the command gave wrong frames")
    speed = round(len(sent) / seconds, -3)
    figure = Figure("`litegf link receive`", speed, "symbols a second", "host", at_least=200_000)
    note = "Ten million symbols, with the command's start-up, once its simulator is built."
    return Table("A recording in simulation", [figure], note=note, rows="Command")


JOB = "Error correction"
BENCHMARKS = [area, coding_loss, line_rate, frame_error_rate, files]
