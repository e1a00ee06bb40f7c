"""The sizes and latencies that the hardware and its cycle model share."""

from dataclasses import dataclass

from amaranth.utils import ceil_log2, exact_log2

from litegf.gateware.fabric.port import WORD_BITS

# A serial level halves operands of more words than this. Below, its additions cost about the
# cycles of the products that it saves. It must be at least 4, so that a column's echo is written
# before another column reads that word.
SPLIT_WORDS = 27

# In so many of the lowest serial levels, each column is written to all its places at once. A third
# would cost the short columns more cycles than it saves.
ECHOED_LEVELS = 2

# The stages of a micro-operation, in cycles after it is issued.
ADDRESS_STAGE = 1  # the store is given its addresses
OPERAND_STAGE = 5  # its words enter the multiplier
PRODUCT_STAGE = 10  # its product meets the accumulator
SUM_STAGE = 11  # the accumulator meets a word of RESULT
WRITE_STAGE = 12  # the store is given their sum

# Block RAM takes most of a cycle, so it has registers on both sides, with no logic between.
READ_LATENCY = 3
# One more picks the window's part of a row.
WINDOW_LATENCY = READ_LATENCY + 1

# Idle cycles ahead of each step, so that it reads all that the step before it wrote. A word for A
# or B passes RESULT's register first.
STEP_GAP = WRITE_STAGE + 1 - ADDRESS_STAGE


@dataclass(frozen=True)
class Geometry:
    """A word is what the multipliers together take of each operand in a cycle."""

    max_bits: int
    digit_bits: int
    external_bits: int
    parallel_levels: int
    serial_levels: int

    @property
    def word_bits(self) -> int:
        return self.digit_bits << self.parallel_levels

    @property
    def row_bits(self) -> int:
        """The memories' width."""
        return max(self.word_bits, self.external_bits)

    @property
    def position_bits(self) -> int:
        """Of a bit's address in an operand memory, which has two rows or more."""
        return max(ceil_log2(self.max_bits), exact_log2(self.row_bits) + 1)

    @property
    def offset_bits(self) -> int:
        """Of a bit's address in a word."""
        return exact_log2(self.word_bits)

    @property
    def address_bits(self) -> int:
        """Of a word's address in an operand memory. The result's has one more."""
        return self.position_bits - self.offset_bits

    @property
    def stream_bits(self) -> int:
        """The window's width, up to what the DMA engine carries."""
        return min(self.external_bits, WORD_BITS)

    @property
    def stream_address_bits(self) -> int:
        """Of the place of a stream's word in the window."""
        return self.position_bits + 2 - exact_log2(self.stream_bits)

    def words(self, bits: int) -> int:
        return -(-bits // self.word_bits)

    def depth(self, bits: int) -> int:
        """How many serial levels an operand of this length goes through."""
        words = self.words(bits)
        return sum(words > SPLIT_WORDS << level for level in range(self.serial_levels))

    def padded_words(self, bits: int) -> int:
        """Rounded up so that every serial level has equal halves."""
        return (self.words(bits) - 1 | (1 << self.depth(bits)) - 1) + 1
