"""A reset for parts that lie too far apart for one net to reach them all in time."""

from collections.abc import Iterator

from amaranth import Fragment, Module, ResetInserter, Signal, Value

from litegf.gateware.expressions import LOCAL_COPY


def add_with_late_reset(m: Module, name: str, part: Module, platform: object) -> Value:
    """Adds `part` with a register of its own for a reset, so that it is reset a cycle after `m`.

    Returns that register. While it is high, what the part gives is from before the reset.
    """
    late = Signal(init=1, name=f"{name}_reset", attrs=LOCAL_COPY)
    m.d.sync += late.eq(0)
    m.submodules[name] = fragment = Fragment.get(ResetInserter(late)(part), platform)
    for register in _registers(fragment):
        # A clock domain of its own would do that too, but would race in Amaranth's simulator.
        register._reset_less = True
    return late


def _registers(fragment: Fragment) -> Iterator[Signal]:
    if "sync" in fragment.statements:
        yield from fragment.statements["sync"]._lhs_signals()
    for part, *_ in fragment.subfragments:
        yield from _registers(part)
