"""The sizes and constants of a decoder's stages, chosen for its code."""

from dataclasses import dataclass, replace
from functools import cached_property

from litegf.gateware.catalogue.codes import FROM_DUAL_BASIS, ReedSolomon
from litegf.gateware.fec.arithmetic import Basis
from litegf.gateware.fec.rs.basis import cheapest
from litegf.gateware.linear import Map, image, invert, tabulate

# One LUT chooses among so many lanes, and they still lie close to their solver.
_MOST_SHARERS = 4
# A shorter round has no time for a register in the middle of the solver's update.
FAST_STEPS = 3


def from_wire(code: ReedSolomon) -> Map:
    """From a symbol in a stream to the element that it stands for."""
    return FROM_DUAL_BASIS if code.dual_basis else tabulate(int, code.degree)


@dataclass(frozen=True)
class Plan:
    code: ReedSolomon
    erasures: bool
    lanes: int = 1  # words that come side by side
    like: "Plan | None" = None  # for the solver of the lanes left over: that of the others

    @property
    def resets_data(self) -> bool:
        """No result needs that. One reset for the data of many lanes would be the slowest net."""
        return self.lanes == 1

    @property
    def capacity(self) -> int:
        """The most symbols that it changes in a word, which is the locator's highest degree."""
        return self.code.parity_symbols if self.erasures else self.code.radius

    @property
    def count_bits(self) -> int:
        return max(1, self.capacity.bit_length())

    @property
    def terms(self) -> int:
        """The coefficients that the solver updates in each round."""
        return self.code.parity_symbols + self.capacity + 1

    @cached_property
    def sharers(self) -> int:
        """The lanes that take turns at one solver: as many as make all the solvers smallest."""
        if self.like:
            return self.lanes % self.like.sharers
        most = min(self.lanes, _MOST_SHARERS, max(1, self._most_steps // FAST_STEPS))
        # A solver's control and factors are about as large as one of its cells.
        return min(range(most, 0, -1), key=lambda n: -(-self.lanes // n) * (self._cells(n) + 1))

    @property
    def _most_steps(self) -> int:
        """With so many, the solver's rounds, and one to load, just fit in a word's time."""
        if self.like:
            return self.like.sharers * self.like.steps
        return self.code.n // (self.code.parity_symbols + 1)

    def for_solver_of(self, lanes: int) -> "Plan":
        """One with fewer lanes than the others needs fewer cells to be done no later."""
        return self if lanes == self.sharers else replace(self, like=self)

    def _cells(self, sharers: int) -> int:
        return -(-self.terms // (self._most_steps // sharers))

    @property
    def cells(self) -> int:
        """The terms that a solver updates in a cycle: the fewest with which it keeps up."""
        return self._cells(self.sharers)

    @property
    def steps(self) -> int:
        """Cycles in a round of the solver."""
        return -(-self.terms // self.cells)

    @property
    def word_cycles(self) -> int:
        """What a solver takes for a word of each of its lanes."""
        return self.sharers * (self.code.parity_symbols + 1) * self.steps

    @property
    def result_steps(self) -> int:
        """How many of the last round's steps it takes to give both polynomials."""
        return -(-(2 * self.capacity + 1) // self.cells)

    @property
    def solving_cycles(self) -> int:
        """From a solver's first load to its last lane's result."""
        return self.word_cycles - self.steps + self.result_steps

    @cached_property
    def basis(self) -> Basis:
        return Basis(self.code, cheapest(self.code, self.capacity).element)

    @property
    def enter(self) -> Map:
        """From a symbol in a stream to the decoder's basis."""
        return tuple(image(self.basis.enter, element) for element in from_wire(self.code))

    @property
    def leave(self) -> Map:
        return invert(self.enter)

    @property
    def search_factors(self) -> tuple[int, ...]:
        """What each step of the search multiplies by: the evaluator's terms, then the locator's."""
        return cheapest(self.code, self.capacity).search_factors
