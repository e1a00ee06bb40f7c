"""The two rings Z_q[x]/(x^256 + 1), and how their polynomials lie in memory.

A word holds one coefficient of ML-DSA, or two neighbours of ML-KEM in a lane each. ML-KEM's
transform stops at such pairs, so on words both transforms are the same algorithm.
"""

from dataclasses import dataclass

COEFFICIENTS = 256
LANE_BITS = 12
CELL_BITS = 2 * LANE_BITS  # of a word in memory
VALUE_BITS = 23
CELLS = 4096


@dataclass(frozen=True)
class Ring:
    modulus: int
    root: int  # of unity, of order 2 * `cells`
    lanes: int

    @property
    def cells(self) -> int:
        """Words of memory a polynomial."""
        return COEFFICIENTS // self.lanes

    @property
    def slots(self) -> int:
        return CELLS // self.cells

    @property
    def most_bits(self) -> int:
        """Of a packed coefficient."""
        return CELL_BITS // self.lanes

    def zeta(self, index: int) -> int:
        reversed_index = int(f"{index:0{self.cells.bit_length() - 1}b}"[::-1], 2)
        return pow(self.root, reversed_index, self.modulus)

    def in_each_lane(self, value: int) -> int:
        return sum(value << lane * LANE_BITS for lane in range(self.lanes))


KEM = Ring(3329, 17, lanes=2)
DSA = Ring(8_380_417, 1753, lanes=1)


def roots() -> list[int]:
    """ML-DSA's zetas, ML-KEM's, and then what `twist` multiplies each pair by."""
    zetas = [ring.in_each_lane(ring.zeta(k)) for ring in (DSA, KEM) for k in range(ring.cells)]
    gammas = [KEM.root * KEM.zeta(pair) ** 2 % KEM.modulus for pair in range(KEM.cells)]
    return zetas + [gamma | 1 << LANE_BITS for gamma in gammas]
