"""Whole SoCs in which the cores have a clock of their own."""

import random
from dataclasses import replace

import pytest

from litegf.gateware.polymul import Polymul
from litegf.host import gf2x
from litegf.soc.presets import default_preset
from litegf.targets import sim
from tests.conftest import TEST_COMMANDS
from tests.firmware import test_constant_time, test_hqc, test_polymul_driver
from tests.hqc_answers import published_answer
from tests.hqc_model import LEVELS


@pytest.fixture(
    scope="module",
    params=[(2, True), (3, True), (2, False)],
    ids=["twice", "three times", "twice without DMA"],
)
def observer(request):
    ratio, dma = request.param
    names = ("polymul", "simd", "keccak", "hqc")
    cores = tuple(core for core in default_preset().cores if core.name in names)
    preset = replace(default_preset(), cores=cores, core_clk_freq=ratio * 50_000_000, dma=dma)
    with test_constant_time.Observer(sim.build(preset, extra_sources=TEST_COMMANDS)) as observer:
        assert int(observer.shell.command("info")["core_clock_hz"]) == ratio * 50_000_000
        yield observer


def test_the_default_soc_has_one_clock(soc):
    info = soc.command("info")
    assert info["core_clock_hz"] == info["clock_hz"]


@pytest.mark.long
def test_a_product_is_right_and_the_cpu_waits_that_much_less(observer):
    p, info = 17_669, observer.shell.command("info")
    a, b = (random.Random(seed).getrandbits(p) for seed in (1, 2))
    reply = observer.shell.command(f"poly mul {p} {a:x} {b:x}")
    assert reply.number() == gf2x.multiply_cyclic(a, b, p)
    assert int(reply["core_cycles"]) == Polymul().cycles(p)
    waited = int(observer.shell.command("bench hqc")["hqc1_step_multiply"])
    ratio = int(info["core_clock_hz"]) // int(info["clock_hz"])
    assert waited == pytest.approx(Polymul().cycles(p) / ratio, abs=150)


@pytest.mark.long
def test_the_drivers_and_hqc_work_across_the_crossing(observer):
    shell = observer.shell
    assert set(shell.command("selftest").values()) == {"ok"}
    test_polymul_driver.test_long_runs_move_at_any_alignment(shell)
    test_polymul_driver.test_steps_compose(shell)
    test_polymul_driver.check_stalled_relays(shell)
    test_hqc.check_library(shell, LEVELS[0], published_answer(LEVELS[0], 0))


@pytest.mark.long
def test_the_crossing_adds_no_jitter_to_a_recording(observer):
    cases = test_constant_time.hqc_cases(LEVELS[0])[:4]
    assert not observer.leaks("hqc", "keygen encaps decaps", cases)
