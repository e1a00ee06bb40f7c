"""Known answers of `fec`."""

from collections.abc import Iterator

from litegf.gateware.fabric.steps import Exchange, Request, Step
from litegf.gateware.fec import Fec
from litegf.gateware.fec import operations as ops


def vectors(core: Fec) -> Iterator[Step]:
    """A shortened block is encoded, and then decoded with errors in each codeword."""
    code, streams = core.parsed_code, {stream.name for stream in core.streams}
    block = [symbol for symbol in core.test_codeword for _ in range(core.depth)]
    data = block[: -code.parity_symbols * core.depth]
    yield Request(ops.ZERO)
    if "encoder_sink" in streams:
        yield Exchange("encoder_sink", data, "encoder_source", block)
        yield Request(ops.ENCODED, gives=1)
    if "decoder_sink" in streams:
        errors = min(code.radius * core.depth, len(data))
        damaged = [symbol ^ (i < errors) for i, symbol in enumerate(block)]
        yield Exchange(
            "decoder_sink", damaged, "decoder_source", block if core.keep_parity else data
        )
        yield Request(ops.CORRECTIONS, gives=errors)
        yield Request(ops.FAILURES, gives=0)
    yield Request(ops.ZERO)
