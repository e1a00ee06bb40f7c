"""What travels on `channel`'s streams. Its sinks ignore `first` and `last`."""

from amaranth.lib import data
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.stream import Stream

# A word of `corrected_sink`: the fields of `fec`'s `decoder_source`, side by side.
CORRECTED = data.StructLayout({"data": 8, "failed": 1, "malformed": 1, "errors": 6})

SYMBOL_SINK = Stream(
    "symbol_sink", In, 16, "Two soft symbols, the earlier in the low byte", (("ends", 1),)
)
BLOCK_SOURCE = Stream("block_source", Out, 8, "What may be blocks, for `fec`'s decoder")
CORRECTED_SINK = Stream("corrected_sink", In, CORRECTED.size, "What that decoder gives")
FRAME_SOURCE = Stream("frame_source", Out, 8, "The frames that are right")
BLOCK_SINK = Stream("block_sink", In, 8, "Blocks to send, from `fec`'s encoder")
SYMBOL_SOURCE = Stream("symbol_source", Out, 2, "Two symbols to send, the earlier in bit 0")

BIT_SOURCE = Stream("bit_source", Out, 1, "Decoded bits", (("symbols", 2), ("errors", 2)))
BIT_SINK = Stream("bit_sink", In, 1, "Bits to encode")

FRAMED = (SYMBOL_SINK, BLOCK_SOURCE, CORRECTED_SINK, FRAME_SOURCE, BLOCK_SINK, SYMBOL_SOURCE)
UNFRAMED = (SYMBOL_SINK, BIT_SOURCE, BIT_SINK, SYMBOL_SOURCE)
