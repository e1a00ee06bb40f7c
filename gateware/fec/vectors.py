"""Known answers of `fec`."""

from collections.abc import Iterator, Sequence

from litegf.gateware.fabric.steps import Exchange, Request, Step
from litegf.gateware.fec import Fec
from litegf.gateware.fec import operations as ops
from litegf.gateware.fec.streams import Row


def vectors(core: Fec) -> Iterator[Step]:
    """A shortened block is encoded, and then decoded with errors in each codeword."""
    code, streams = core.parsed_code, {stream.name for stream in core.streams}
    words, lanes = core.depth + Row(core.depth, core.lanes).spare, core.lanes
    block = [symbol for symbol in core.test_codeword for _ in range(words)]
    data = block[: -code.parity_symbols * words]

    def transfers(symbols: Sequence[int]) -> list[int]:
        return [
            sum(symbols[at + lane] << lane * code.symbol_bits for lane in range(lanes))
            for at in range(0, len(symbols), lanes)
        ]

    yield Request(ops.ZERO)
    if "encoder_sink" in streams:
        yield Exchange("encoder_sink", transfers(data), "encoder_source", transfers(block))
        yield Request(ops.ENCODED, gives=1)
    if "decoder_sink" in streams:
        errors = min(code.radius * words, len(data))
        damaged = [symbol ^ (i < errors) for i, symbol in enumerate(block)]
        decoded = block if core.keep_parity else data
        yield Exchange("decoder_sink", transfers(damaged), "decoder_source", transfers(decoded))
        yield Request(ops.CORRECTIONS, gives=errors)
        yield Request(ops.FAILURES, gives=0)
    yield Request(ops.ZERO)
