"""What LiteGF makes of nextpnr's log."""

import pytest

from litegf.soc.boards import nextpnr
from litegf.soc.boards.timing import Clocks
from litegf.soc.build.tools import BuildError, PlacementError

ONE, TWO = Clocks(50_000_000), Clocks(50_000_000, 100_000_000)
HOLDS = "Info: 2 Hold/min time violations (showing 10 worst paths):"
PLACING, ROUTING = "Info: Device utilisation:", "Info: Running router2..."


def clock(name, mhz, asked):
    verdict = "PASS" if mhz >= asked else "FAIL"
    return f"Info: Max frequency for clock '{name}': {mhz:.2f} MHz ({verdict} at {asked:.2f} MHz)"


def crossing(ns):
    return f"Info: Max delay posedge sys -> posedge core: {ns} ns"


def passes(*contested):
    return [f"Info:     iter={n} wires=9 overused={k} overuse=1" for n, k in enumerate(contested)]


SYS, CORE = clock("sys", 61, 50), clock("core", 104, 100)


@pytest.mark.parametrize(
    ("clocks", "log", "cause"),
    [
        (ONE, [clock("sys", 40, 50), SYS], None),
        (TWO, [CORE, SYS, crossing(9.9)], None),
        (ONE, [HOLDS, SYS, "Info: Hold-fix: 2 detour(s); 0 hold violation(s) remain."], None),
        (ONE, [clock("sys", 43.2, 12)], "reaches 43.2 MHz, and its clock is 50"),
        (ONE, [SYS, clock("sys", 49.9, 50)], "reaches 49.9 MHz"),
        (ONE, [SYS, clock("board", 90, 100)], "Lower --sys-clk-freq"),
        (ONE, [HOLDS, SYS], "hold violations remain (2)"),
        (TWO, [SYS, CORE, clock("core", 99, 100)], "core clock reaches 99.0 MHz"),
        (TWO, [CORE, clock("sys", 49, 50)], "reaches 49.0 MHz, and its clock is 50"),
        (TWO, [SYS, clock("core", 104, 12)], "no path was timed at the core clock"),
        (TWO, [SYS, CORE, crossing(10.1)], "a path between the clocks takes 10.1 ns"),
    ],
)
def test_the_last_report_of_each_clock_decides(tmp_path, clocks, log, cause):
    (tmp_path / "log").write_text("\n".join(log))
    failure = nextpnr.timing(tmp_path / "log", clocks).failure(clocks)
    assert cause in failure if cause else failure is None


def test_a_design_with_no_timed_clock_fails(tmp_path):
    (tmp_path / "log").write_text("Info: no clocks found")
    with pytest.raises(BuildError, match="timed no clock"):
        nextpnr.timing(tmp_path / "log", ONE)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("kill -ABRT $$", "crashed while packing"),
        (f"echo '{PLACING}'; kill -KILL $$", "killed while placing, as happens when memory"),
        ("echo ERROR: no such pin; exit 1", "(?s)no such pin.*no other seed will help"),
        (f"echo '{PLACING} ERROR: Unable to place'; exit 1", "too dense: try another"),
    ],
)
def test_each_failure_names_its_cause(tmp_path, script, cause):
    with pytest.raises(BuildError, match=cause) as failure:
        nextpnr.run(["sh", "-c", script], tmp_path)
    assert ("try another" in str(failure.value)) == ("dense" in cause)


def test_progress_tells_the_step_and_stops_a_router_that_is_stuck():
    assert nextpnr.progress(PLACING) == "placing"
    log = [PLACING, ROUTING, *passes(*range(2000, 1900, -1))]
    assert nextpnr.progress("\n".join(log)) == "routing: pass 100 left 1,901 wires contested"
    stuck = "after 170 passes the router is stuck, with 1,950 wires"
    with pytest.raises(PlacementError, match=stuck):
        nextpnr.progress("\n".join([*log, *passes(*[1950] * 70)]))


def test_a_repair_of_timing_is_given_up_once_it_gains_nothing():
    def progress(*late, wires=0):
        lines = (f"Info:     iter=1 wires=9 overused={wires} overuse=0 tmgfail={n}" for n in late)
        return nextpnr.progress("\n".join([PLACING, ROUTING, *lines]))

    assert progress(*range(200, 100, -1)).endswith("0 wires contested, and 101 connections late")
    assert progress(*[7] * 70, 0).endswith("and 0 connections late")
    with pytest.raises(nextpnr.BeyondRepairError):
        progress(*[7] * 70)
    with pytest.raises(BuildError, match="too dense"):
        progress(*[0] * 70, wires=5)


def arcs(routed):
    return f"Info:       1000 |      500 {routed - 500:10} |  102   898 |      1234|   0.6   12.2|"


LATE_ARCS = "Info:     13 arcs ripped up due to negative slack WNS=-0.06ns TNS=-0.69ns."
ROUTED_ONCE = [PLACING, "Info: Routing..", arcs(1000), arcs(400_000), LATE_ARCS]


def test_a_repair_on_the_ecp5_is_given_up_once_it_has_cost_more_than_the_routing():
    left = "routing: 1,234 connections left"
    assert nextpnr.progress("\n".join([*ROUTED_ONCE[:3], arcs(900_000)])) == left
    assert nextpnr.progress("\n".join([*ROUTED_ONCE, arcs(799_000), LATE_ARCS])) == left
    with pytest.raises(nextpnr.BeyondRepairError):
        nextpnr.progress("\n".join([*ROUTED_ONCE, arcs(600_000), LATE_ARCS, arcs(801_000)]))


def test_what_is_beyond_repair_is_routed_again_for_its_frequency(tmp_path, monkeypatch):
    monkeypatch.setattr("litegf.soc.build.tools._SECONDS_A_LINE", 0)
    (tmp_path / "endless").write_text("\n".join([*ROUTED_ONCE, arcs(900_000)]))
    script = f'if [ $0 = --repair ]; then cat endless; sleep 30; else echo "{SYS}"; fi'
    nextpnr.run(["sh", "-c", script], tmp_path, repair=["--repair"])
    assert nextpnr.timing(tmp_path / nextpnr.LOG, ONE).mhz == 61
