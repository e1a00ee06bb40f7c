"""Copies of a register stay apart through synthesis."""

import pytest
from amaranth import Cat, Module
from amaranth.lib import wiring

from litegf.gateware.expressions import local_register
from litegf.host import synth


class Copies(wiring.Component):
    control: wiring.In(2)
    copies: wiring.Out(6)

    def elaborate(self, platform):
        m = Module()
        m.d.comb += self.copies.eq(Cat(local_register(m, self.control) for _ in range(3)))
        return m


@pytest.mark.long
def test_yosys_keeps_every_copy():
    assert synth.area(Copies()).flip_flops == 6
