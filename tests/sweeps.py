"""Finds what each core gives the tests that sweep over all cores: its file `cores/NAME.py`.

That file must have:

- `OPTION_ENDS`: each option's lowest and highest value, at which the firmware must compile.
- `check(bench, rng)`: it sets up only what a driver would, and checks answers. It follows misuse.

It may have:

- `check_netlist(rng)`: for a netlist of a smaller build, or other checks than `check`.
- `BENCH`: a subclass of `Testbench`.
- `EMPTIES`: the operation, and its operand, that ends a job which waits for a stream.
- `SETTLING_CYCLES`: a pause in which it comes to rest, if random traffic keeps it busy for long.
- `PAST_THE_LIMITS`: for its shell commands, as in `firmware/test_limits.py`.
"""

from importlib import import_module

from litegf.gateware.registry import CORES
from litegf.host.testbench import Testbench


def zeros(size):
    return "00" * size


def of_bits(bits):
    return f"{1 << bits - 1:x}"


def cases_of(name):
    return import_module(f"tests.cores.{name}")


def open_bench(name, seed=1):
    return getattr(cases_of(name), "BENCH", Testbench)(CORES[name](), seed=seed)
