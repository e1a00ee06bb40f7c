"""Known answers of `channel`."""

from collections.abc import Iterator
from dataclasses import replace

from litegf.gateware.channel import Channel
from litegf.gateware.channel import operations as ops
from litegf.gateware.fabric.steps import Exchange, Request, Step

_LONGEST_SENT = 255
# Enough to push the damaged symbols through the decoder, and too few to complete any block.
_RECEIVED_BITS = 760
_DAMAGED = (101, 140, 181)
_AMPLITUDE = 40


def vectors(core: Channel) -> Iterator[Step]:
    """A block is sent, if it is short. Then wrong symbols behind a marker are counted."""
    punctured = replace(core, convolutional="ccsds", rate="2/3")
    data = bytes(37 * i % 251 for i in range(_LONGEST_SENT))
    yield Request(ops.CONFIGURE, punctured.configuration)
    if not core.framed:
        bits = [byte & 1 for byte in data[:64]]
        symbols = punctured.convolution.encode(bits)
        yield Exchange("bit_sink", bits, "symbol_source", _words(symbols, 1))
    elif core.block_bytes <= _LONGEST_SENT:
        block = data[: core.block_bytes]
        yield Exchange("block_sink", block, "symbol_source", _words(punctured.symbols(block), 1))
    if core.framed:
        plain = replace(punctured, rate="1/2")
        symbols = plain.symbols(data)[: 2 * _RECEIVED_BITS]
        signs = (symbol ^ (i in _DAMAGED) for i, symbol in enumerate(symbols))
        soft = [_AMPLITUDE if sign else 256 - _AMPLITUDE for sign in signs]
        yield Request(ops.CONFIGURE, plain.configuration)
        yield Request(ops.ZERO)
        yield Exchange("symbol_sink", _words(soft, 8), "block_source", [])
        yield Request(ops.FRAMES, gives=0)
        yield Request(ops.ERRORS, gives=len(_DAMAGED))
    yield Request(ops.CONFIGURE, core.configuration)
    yield Request(ops.ZERO)


def _words(symbols: list[int], bits: int) -> list[int]:
    return [a | b << bits for a, b in zip(symbols[::2], symbols[1::2], strict=True)]
