"""The convolutional code alone, against libfec."""

import numpy as np
import pytest

from litegf.gateware.channel import Channel
from litegf.gateware.channel import operations as ops
from litegf.gateware.channel.conventions import RANDOMISERS
from litegf.gateware.channel.streams import BIT_SOURCE
from litegf.host import libfec
from litegf.host.downlink.simulated import streamed, symbol_words
from litegf.host.testbench import Testbench
from tests.downlink import CODES, PUNCTURES, convolved, kept, needs_libfec, noise, soft

every_code = pytest.mark.parametrize(("name", "rate"), CODES)
coded = pytest.mark.parametrize(("name", "rate"), CODES[:-1])
# At which about one bit in a thousand is decoded wrongly.
SIGMAS = {"1/2": 0.72, "2/3": 0.59, "3/4": 0.53, "5/6": 0.47, "7/8": 0.44}


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def opened(name="ccsds", rate="1/2"):
    bench = Testbench(Channel(framed=False))
    bench.issue(ops.CONFIGURE, Channel(convolutional=name, rate=rate).configuration)
    return bench


def decoded(bench, symbols):
    given = streamed(bench, "symbol_sink", symbol_words([symbols]), "bit_source")
    payloads = np.concatenate([each for (each,) in given])
    last = BIT_SOURCE.values(payloads.tolist(), "last")
    assert last == [0] * (len(last) - 1) + [1]
    return (payloads & 1).astype(np.uint8)


def by_libfec(symbols, name, rate, bits):
    whole = np.zeros(2 * bits, np.int8)
    whole[kept(rate, bits)] = symbols
    return libfec.viterbi(whole, name if rate == "1/2" else "punctured")


@pytest.mark.parametrize(
    ("period", "start"), [("255", "ff480ec09a"), ("131071", "1c71b91ba9"), ("none", "0000000000")]
)
def test_the_randomisers_begin_as_published(period, start):
    assert np.packbits(RANDOMISERS[period].bits(40)).tobytes().hex() == start


@needs_libfec
@every_code
def test_libfec_decodes_what_is_encoded_however_the_streams_stall(name, rate, rng):
    bits = rng.integers(2, size=2100)
    wanted = convolved(bits, name, rate)
    with opened(name, rate) as bench:
        moved = bench.exchange(
            {"bit_sink": bits.tolist()}, {"symbol_source": len(wanted) // 2}, stall=0.4
        )
    words = np.array(moved["symbol_source"].payloads)
    symbols = np.stack([words & 1, words >> 1 & 1], axis=1).ravel()
    assert symbols.tolist() == wanted.tolist()
    assert Channel(convolutional=name, rate=rate).convolution.encode(bits.tolist()) == list(wanted)
    if name != "none":
        assert by_libfec(soft(symbols), name, rate, len(bits)).tolist() == bits.tolist()


@every_code
@pytest.mark.parametrize("amplitude", [1, 20, 127])
def test_clean_symbols_give_every_bit_in_each_recording(name, rate, amplitude, rng):
    with opened(name, rate) as bench:
        for count in (4200, 210):
            bits = rng.integers(2, size=count)
            symbols = soft(convolved(bits, name, rate), amplitude=amplitude)
            assert decoded(bench, symbols)[:count].tolist() == bits.tolist()
        assert bench.issue(ops.ERRORS) <= 12  # each recording may begin from any state


@needs_libfec
@coded
def test_in_noise_it_is_nearly_as_good_as_libfec(name, rate, rng):
    bits = rng.integers(2, size=63_000)
    sent = convolved(bits, name, rate)
    symbols = soft(sent, SIGMAS[rate], rng)
    with opened(name, rate) as bench:
        ours = decoded(bench, symbols)
        counted, total = bench.issue(ops.ERRORS), bench.issue(ops.SYMBOLS)
    theirs = np.sum(by_libfec(symbols, name, rate, len(bits)) != bits)
    assert len(ours) == len(bits) and total == len(symbols)
    assert theirs > 20 and np.sum(ours != bits) < 2 * theirs
    assert counted == pytest.approx(np.sum((symbols >= 0) != sent), rel=0.1)


@coded
def test_it_finds_every_phase_and_loses_no_bit_of_a_burst(name, rate, rng):
    bursts = [rng.integers(2, size=2100) for _ in range(len(PUNCTURES[rate][0]) + 2)]
    pieces = []
    for number, bits in enumerate(bursts):
        gap = noise(rng, 1 + 2400 * (number % 2))
        pieces += [gap, soft(convolved(bits, name, rate) ^ number // 2 % 2, 0.3, rng)]
    with opened(name, rate) as bench:
        output = decoded(bench, np.concatenate(pieces)).tobytes()
    for number, bits in enumerate(bursts):
        assert (bits[40:-40] ^ number // 2 % 2).astype(np.uint8).tobytes() in output, number


@every_code
def test_it_decodes_a_bit_a_cycle_and_stalls_change_nothing(name, rate, rng):
    bits = rng.integers(2, size=4200)
    words = next(symbol_words([soft(convolved(bits, name, rate))])).tobytes()
    for stall in ({}, {"symbol_sink": 0.7}, {"bit_source": 0.7}):
        with opened(name, rate) as bench:
            moved = bench.exchange({"symbol_sink": words}, {"bit_source": len(bits)}, stall=stall)
        payloads, cycles = moved["bit_source"]
        assert BIT_SOURCE.values(payloads) == bits.tolist()
        assert stall or cycles[3000] - cycles[0] == 3000


def test_the_worst_symbols_overflow_no_metric(rng):
    """Full-scale noise spreads the metrics furthest. What follows must still decode."""
    bits = rng.integers(2, size=3000)
    wild = rng.choice(np.array([-128, 127], np.int8), 20_000)
    with opened() as bench:
        output = decoded(bench, np.concatenate([wild, soft(convolved(bits), amplitude=127)]))
    assert output[-2950:].tolist() == bits[-2950:].tolist()
