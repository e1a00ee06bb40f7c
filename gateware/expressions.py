"""Help with the expressions that wide logic is written in."""

from amaranth import Module, Signal, Value

# The attributes of a register that synthesis must not merge with its like.
LOCAL_COPY = {"keep": 1, "local_copy": 1}


def wire(m: Module, value: Value, name: str = "wire") -> Signal:
    """A signal that follows `value`. Amaranth copies an expression at each use, but not a signal.

    Without it, the time to elaborate multiplies with each layer of logic that reuses a value.
    """
    if isinstance(value, Signal):
        return value
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def delayed(m: Module, value: Value, cycles: int = 1, *, resets: bool = True) -> Value:
    """`value` behind so many registers, which move under the enclosing conditions."""
    for _ in range(cycles):
        register = Signal(value.shape(), reset_less=not resets)
        m.d.sync += register.eq(value)
        value = register
    return value


def local_register(m: Module, control: Value, *, resets: bool = False) -> Signal:
    """A copy that synthesis won't merge with its like, for one part of a wide datapath: a net that
    spanned all the parts would be slow, and hard to route."""
    copy = Signal(len(control), reset_less=not resets, attrs=LOCAL_COPY)
    m.d.sync += copy.eq(control)
    return copy
