import pytest

from litegf.gateware.fabric.port import IDENTIFY, Status
from litegf.gateware.modmul import Modmul
from litegf.host.testbench import ProtocolError, Testbench, model
from tests.probe import DELAY, SUBTRACT, Probe


@pytest.fixture
def bench():
    with Testbench(Probe(width=64, stream_bits=12)) as bench:
        yield bench


def test_streams_run_back_to_back_or_stalled(bench):
    requests = [(SUBTRACT, 3 * i, i) for i in range(50)]
    start = bench.cycles
    assert bench.run(requests) == [2 * i for i in range(50)]
    assert bench.cycles - start == 51
    assert bench.run(requests, stall=0.5) == [2 * i for i in range(50)]
    assert bench.cycles - start > 150


def test_a_late_response_is_a_fault(bench):
    with pytest.raises(ProtocolError, match="no response"):
        bench.run([(DELAY, 100, 0)], patience=10)


def test_reset_abandons_a_request(bench):
    bench.interrupt([(DELAY, 100, 7)], after=5)
    assert bench.issue(IDENTIFY) == bench.core.identity


def test_errors_are_read_once(bench):
    bench.issue(99)
    assert [bench.errors(), bench.errors()] == [Status.UNDEFINED, 0]


def test_memories_power_up_random_and_take_single_bytes(bench):
    before = bench.read(0, 32)
    with Testbench(bench.core, seed=2) as other:
        assert other.read(0, 32) != before
    bench.write(5, b"0123456789abc")
    assert bench.read(0, 32) == before[:5] + b"0123456789abc" + before[18:]


def test_streams_carry_packets_back_to_back_or_stalled(bench):
    sink, source = bench.core.streams
    words, marks = range(4000, 4096), [1, 2, 3] * 32
    payloads = sink.packet(words, mark=marks)
    expected = source.packet([(word + 1) % 4096 for word in words], mark=marks)
    moved = bench.exchange({"sink": payloads}, {"source": 96})
    assert list(moved["source"].payloads) == expected
    assert moved["source"].cycles[-1] - moved["sink"].cycles[0] == 96
    moved = bench.exchange({"sink": payloads}, {"source": 96}, stall=0.5)
    assert list(moved["source"].payloads) == expected
    assert source.values(expected, "mark") == marks
    assert moved["source"].cycles[-1] - moved["sink"].cycles[0] > 190


def test_a_stream_that_stops_is_a_fault_unless_the_run_has_a_length(bench):
    with pytest.raises(ProtocolError, match="nothing moved"):
        bench.exchange({"sink": [1]}, {"source": 2}, patience=10)
    assert list(bench.exchange({"sink": [1]}, {"source": 2}, cycles=50)["source"].payloads) == [2]
    with pytest.raises(ValueError, match="takes no stream 'source'"):
        bench.exchange({"source": [1]}, {})


def test_only_our_own_cores_designs_are_remembered(monkeypatch, tmp_path):
    monkeypatch.setenv("LITEGF_CACHE", str(tmp_path))
    ours = [Modmul(polynomial=0x91, digit=digit) for digit in (1, 2)]
    first = [model._design_digest(core) for core in (*ours, Probe())]
    assert len(set(first)) == 3
    monkeypatch.setattr(model.rtlil, "convert", lambda *args, **options: "changed")
    assert [model._design_digest(core) for core in ours] == first[:2]
    assert model._design_digest(Probe()) != first[2]
    monkeypatch.setattr(model, "python_sources", lambda: ["an edit"])
    assert model._design_digest(ours[0]) != first[0]
