"""Two clocks in step, in Amaranth's simulator."""

from litegf.gateware.fabric.in_step import FAST

PERIOD = 1e-6


def add_clocks(simulator, ratio):
    # The simulator rounds down to femtoseconds, which would part the edges.
    slow, fast = (n * PERIOD + 1e-16 for n in (ratio, 1))
    simulator.add_clock(slow, phase=slow)
    if ratio > 1:
        simulator.add_clock(fast, phase=fast, domain=FAST)
