"""Runs a netlist on unknowns, so that one run covers every value of the operands.

Each wire holds a Boolean function in algebraic normal form: a set of monomials that are summed,
each an integer with a bit set for each variable in it. That form is unique, so two functions are
equal just if their sets are. It stays small for the linear and bilinear maps of GF(2)[x].

None stands for a function that isn't known: a power-up value, or one that has grown too large.
It equals nothing that a test expects.
"""

import heapq
import json
from collections import defaultdict
from graphlib import TopologicalSorter

from amaranth.back import rtlil

from litegf.gateware.fabric.port import OPERATION_BITS, WORD_BITS, Status
from tests.proofs.yosys import run_yosys

ZERO, ONE = frozenset(), frozenset([0])
_MAX_PRODUCT = 1024  # pairs of monomials

_TO_GATES = """
flatten; memory_map; opt_clean; techmap; opt_expr -keepdc; dffunmap; opt_clean -purge
rename -enumerate; write_json -noscopeinfo top.json
"""


def variables(*widths):
    """Numbers of these widths, lowest bit first, that share no variable."""
    bits = (frozenset([1 << i]) for i in range(sum(widths)))
    return [[next(bits) for _ in range(width)] for width in widths]


def constant(value, width):
    return [ONE if value >> i & 1 else ZERO for i in range(width)]


def xor(x, y):
    if x is None or y is None:
        return None
    return x ^ y if x and y else x or y


def conjunction(x, y):
    if ZERO in (x, y):
        return ZERO
    if ONE in (x, y):
        return y if x == ONE else x
    if x is None or y is None or len(x) * len(y) > _MAX_PRODUCT:
        return None
    total = set()
    for left in x:
        for right in y:
            total ^= {left | right}
    return frozenset(total)


def _disjunction(x, y):
    return ONE if ONE in (x, y) else xor(xor(x, y), conjunction(x, y))


def _choice(x, y, select):
    if select == ZERO or x == y:
        return x
    return y if select == ONE else xor(x, conjunction(select, xor(x, y)))


_GATES = {
    "$_NOT_": lambda x: xor(x, ONE),
    "$_AND_": conjunction,
    "$_OR_": _disjunction,
    "$_XOR_": xor,
    "$_XNOR_": lambda x, y: xor(xor(x, y), ONE),
    "$_MUX_": _choice,
}


class Circuit:
    """A component after one cycle of reset from any state. Ports are named as in its Verilog."""

    def __init__(self, component):
        folder = run_yosys(rtlil.convert(component, name="top", emit_src=False), _TO_GATES)
        top = json.loads((folder / "top.json").read_text())["modules"]["top"]
        self._ports = {name: port["bits"] for name, port in top["ports"].items()}
        self._values = defaultdict(lambda: None, {"0": ZERO, "1": ONE})
        self._registers, gates = [], {}
        for cell in top["cells"].values():
            pins = {pin: wire for pin, (wire,) in cell["connections"].items()}
            if cell["type"] == "$_DFF_P_":
                self._registers.append((pins["Q"], pins["D"]))
            else:
                gates[pins["Y"]] = _GATES[cell["type"]], [pins[p] for p in "ABS" if p in pins]
        order = TopologicalSorter({y: inputs for y, (_, inputs) in gates.items()}).static_order()
        self._gates = [(y, *gates[y]) for y in order if y in gates]
        self._readers = defaultdict(list)
        for index, (_, _, inputs) in enumerate(self._gates):
            for wire in inputs:
                self._readers[wire].append(index)
        self._stale = list(range(len(self._gates)))  # a heap

        self.set(**{name: 0 for name, p in top["ports"].items() if p["direction"] == "input"})
        if "rst" in self._ports:
            self.tick(rst=1)
            self.set(rst=0)

    def set(self, **inputs):
        for name, value in inputs.items():
            wires = self._ports[name]
            bits = constant(value, len(wires)) if isinstance(value, int) else value
            for wire, bit in zip(wires, bits, strict=True):
                self._drive(wire, bit)

    def get(self, name):
        self._settle()
        return [self._values[wire] for wire in self._ports[name]]

    def is_high(self, name):
        (bit,) = self.get(name)
        assert bit in (ZERO, ONE), f"{name} depends on an operand or on the power-up state"
        return bit == ONE

    def unknown_registers(self):
        return {q for q, _ in self._registers if self._values[q] is None}

    def tick(self, **inputs):
        self.set(**inputs)
        self._settle()
        values = self._values
        for q, value in [(q, values[d]) for q, d in self._registers if values[d] is not values[q]]:
            self._drive(q, value)

    def _drive(self, wire, value):
        if value != self._values[wire]:
            self._values[wire] = value
            for index in self._readers[wire]:
                heapq.heappush(self._stale, index)

    def _settle(self):
        done, value_of = None, self._values.__getitem__
        while self._stale:
            if (index := heapq.heappop(self._stale)) != done:
                output, gate, inputs = self._gates[index]
                self._drive(output, gate(*map(value_of, inputs)))
                done = index


class CoreCircuit(Circuit):
    """A whole core, at its command port."""

    def __init__(self, core):
        super().__init__(core.create())
        self.set(port__response__ready=1)

    def ask(self, operation, a=0, b=0, *, index=0):
        words = (constant(x, WORD_BITS) if isinstance(x, int) else x for x in (a, b))
        code = constant(operation.code + index, OPERATION_BITS)
        self.set(port__request__payload=sum(words, code), port__request__valid=1)
        self._until(lambda: self.is_high("port__request__ready"))
        self.tick()
        self.set(port__request__payload=0, port__request__valid=0)
        self._until(lambda: self.is_high("port__response__valid"))
        response = self.get("port__response__payload")
        self.tick()
        return response

    def wait(self):
        self._until(lambda: self.get("status")[Status.BUSY.bit_length() - 1] == ZERO)

    def _until(self, condition):
        for _ in range(10_000):
            if condition():
                return
            self.tick()
        raise AssertionError("the core hangs")
