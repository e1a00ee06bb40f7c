"""What `channel` gives the tests of every core."""

import numpy as np

from litegf.gateware.channel import Channel
from litegf.gateware.channel import operations as ops
from litegf.gateware.channel.parameters import MAX_DEPTH
from litegf.gateware.channel.settings import MAX_TOLERANCE
from litegf.host.downlink.simulated import symbol_words
from tests.downlink import convolved, marked, soft
from tests.sweeps import zeros

OPTION_ENDS = {
    "code": ("g709,n=24,k=8", "g709,k=191"),
    "depth": (1, MAX_DEPTH),
    "convolutional": ("none", "ccsds"),
    "rate": ("1/2", "7/8"),
    "randomiser": ("none", "131071"),
    "tolerance": (0, MAX_TOLERANCE),
    "framed": (False, True),
}
EMPTIES = (ops.CONFIGURE, Channel().configuration)
SETTLING_CYCLES = 4000  # each end of a stream of symbols flushes the decoder


def check(bench, rng):
    """A block goes out, and comes back a symbol late."""
    core = bench.core
    block = rng.randbytes(core.block_bytes)
    wanted, frame = convolved(marked(block)), list(block[: core.frame_bytes])
    bench.issue(ops.ZERO)
    sent = bench.exchange({"block_sink": list(block)}, {"symbol_source": len(wanted) // 2})
    assert [p & 3 for p in sent["symbol_source"].payloads] == list(wanted[::2] + 2 * wanted[1::2])
    words = np.concatenate(list(symbol_words([np.zeros(1, np.int8), soft(wanted)])))
    given = bench.exchange({"symbol_sink": words.tobytes()}, {"block_source": len(block)})
    assert bytes(p & 0xFF for p in given["block_source"].payloads) == block
    given = bench.exchange({"corrected_sink": frame}, {"frame_source": len(frame)})
    assert [p & 0xFF for p in given["frame_source"].payloads] == frame
    assert bench.issue(ops.FRAMES) == 1


PAST_THE_LIMITS = {
    "channel": [
        ("CODE is ccsds|", "start 4/5 255 4", "code"),
        ("RANDOMISER is 255|", "start ccsds 511 4", "randomiser"),
        ("whole frames", f"send {zeros(240)}", "not a multiple of 239"),
        ("whole pairs", "receive 00", "whole pairs"),
    ]
}
