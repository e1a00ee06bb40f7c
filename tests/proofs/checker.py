"""Claims about every cycle of every run, however long, settled by a model checker.

A run begins in any power-up state with a cycle of reset, which may return in any later cycle.
Every input of the component is free, but for what is assumed.
"""

from amaranth import Cat, ClockDomain, Module, Mux, Signal, Value
from amaranth.back import rtlil
from amaranth.lib import wiring

from tests.proofs.yosys import run_yosys

PATIENCE = 300  # seconds, after which a proof is undecided and its test fails

# ABC's two ways to all reachable states: an inductive invariant, or a BDD, for deep and small ones.
PDR = f"scorr; dc2; pdr -T {PATIENCE}"
# For a design so simple that `scorr` would remove every flip-flop, which `pdr` refuses.
PLAIN_PDR = f"dc2; pdr -T {PATIENCE}"
BDD = f"scorr; reach -F 10000 -B 10000000 -T {PATIENCE}"


def search_from(cycle):
    """Finds a planted bug that shows only so late, which takes the others minutes. It can prove
    nothing."""
    return f"scorr; dc2; bmc3 -S {cycle} -T {PATIENCE}"


_PREPARE = """
cutpoint t:$mem_v2 {cut}
hierarchy -top top; flatten; setattr -unset init w:* w:powered %d; opt_clean
"""
# yosys offers ABC only as a pass that maps logic, so that pass gets a gate to map.
_ABC = """
techmap; opt_expr -keepdc; setundef -anyseq; opt_clean; dffunmap; aigmap
write_aiger -zinit top.aig
design -reset; read_verilog gate.v; simplemap; abc -script top.abc
"""
_GATE = "module gate(input a, b, output y); assign y = a & b; endmodule"


def _require_decided(folder, proved):
    if not proved:
        # Time ran out, perhaps on a busy machine. The cache builds again what has lost a file.
        (folder / "status").rename(folder / "undecided")
    assert proved, f"the proof in {folder} is undecided"


class Proof:
    """Memories, and what the yosys selection `cut` names, give any value in any cycle.

    That only adds runs, so a claim that is proved holds of the whole component too. The
    memories that the selection `keeps` names are left as they are.
    """

    def __init__(self, component, *, cut="", keeps=""):
        self.m = m = Module()
        m.domains.sync = sync = ClockDomain("sync")
        m.submodules.component = component
        self._prepare = (keeps and f"memory_map {keeps}") + _PREPARE.format(cut=cut)
        self._assumptions, self._claims = [], {}
        self._powered = Signal(name="powered", reset_less=True)
        reset = Signal()
        m.d.sync += self._powered.eq(1)
        m.d.comb += sync.rst.eq(~self._powered | reset)
        self._inputs = [sync.clk, reset] + [
            Value.cast(value)
            for _, member, value in component.signature.flatten(component)
            if member.flow == wiring.In
        ]

    def past(self, value, cycles=1):
        """It is 0 after a reset."""
        for _ in range(cycles):
            register = Signal(len(Value.cast(value)))
            self.m.d.sync += register.eq(value)
            value = register
        return value

    def latest(self, value, *, when):
        """What `value` was in the last cycle with `when`, this one included; 0 before any."""
        kept = Signal(len(Value.cast(value)))
        self.m.d.comb += kept.eq(Mux(when, value, self.past(kept)))
        return kept

    def lasts_at_most(self, cycles, condition):
        """Whether `condition` has so far held for no more than so many cycles on end."""
        count = Signal(range(cycles + 1))
        self.m.d.sync += count.eq(Mux(condition, count + 1, 0))
        return ~(condition & (count == cycles))

    def assume(self, condition, *, when=1):
        self._assumptions.append(Mux(when, condition, 1))

    def claim(self, name, condition, *, when=1):
        """Claims may share a name."""
        self._claims[name] = self._claims.get(name, 1) & Mux(when, condition, 1)

    def broken(self, engine=PDR):
        """None if every claim is proved, or else the name of one that some run breaks."""
        abc = f"backup; read top.aig; {engine}; write_status status; restore; strash; map"
        folder = self._run(_ABC, {"top.abc": abc, "gate.v": _GATE})
        verdict, *details = (folder / "status").read_text().split()
        if verdict == "snl_SAT":
            return list(self._claims)[int(details[2])]
        _require_decided(folder, verdict == "snl_UNSAT")
        return None

    def broken_by_induction(self, depth):
        """The same, for one claim about sums and products, which have no short invariant."""
        (name,) = self._claims
        sat = f"sat -tempinduct -maxsteps {depth} -timeout {PATIENCE} -prove bad 0"
        folder = self._run(f"tee -o status {sat}")
        log = (folder / "status").read_text()
        if "model found for base case: FAIL" in log:
            return name
        _require_decided(folder, "Induction step proven: SUCCESS" in log)
        return None

    def _run(self, script, files=None):
        m = self.m
        fair, bad = Signal(), Signal(len(self._claims))
        m.d.comb += [
            fair.eq(~self.past(~fair) & Cat(self._assumptions).all()),
            bad.eq(Mux(self._powered & fair, ~Cat(self._claims.values()), 0)),
        ]
        # A stream that is always ready has a constant in that place.
        inputs = [value for value in self._inputs if isinstance(value, Signal)]
        ports = {f"free{i}": (signal, None) for i, signal in enumerate(inputs)}
        design = rtlil.convert(m, name="top", ports={**ports, "bad": (bad, None)}, emit_src=False)
        return run_yosys(design, self._prepare + script, files)
