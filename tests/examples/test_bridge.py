"""A SoC without a CPU, behind LiteX's UART bridge and its server, on the loopback address."""

import random
import re
import runpy
import socket
import sys
import threading

import pytest
from litex import RemoteClient
from litex.build.io import CRG
from litex.soc.cores.uart import RS232PHYModel, UARTBone
from litex.soc.integration.soc_core import SoCCore
from litex.tools.litex_server import RemoteServer
from litex.tools.remote.comm_uart import CommUART

from litegf.gateware import polynomial
from litegf.gateware.fabric.port import Status
from litegf.gateware.keccak import Keccak
from litegf.host.bridge import CoreError, RemoteCore
from litegf.soc.options import changed_flags
from litegf.soc.peripheral import add_core
from litegf.soc.simulator.build import VerilatorOptions, compile_simulator, elaborate
from litegf.soc.simulator.pads import create_platform
from litegf.soc.simulator.process import Simulator, SimulatorProcess
from tests.programs import EXAMPLES, ROOT, run

CORES = runpy.run_path(EXAMPLES / "bridge/cores.py")
SIMD, POLYMUL = CORES["SIMD"], CORES["POLYMUL"]


def create_soc():
    platform = create_platform()
    soc = SoCCore(platform, 50e6, cpu_type=None, with_uart=False, integrated_sram_size=0)
    soc.crg = CRG(platform.request("sys_clk"))
    soc.bridge = UARTBone(RS232PHYModel(platform.request("serial")), 50e6)
    soc.bus.add_master("bridge", soc.bridge.wishbone)
    soc.comb += platform.request("host").idle.eq(0)
    platform.add_debug(soc)
    add_core(soc, SIMD)
    add_core(soc, POLYMUL)
    return soc


class Wire:
    """What CommUART uses of a serial port."""

    def __init__(self, end):
        self.read, self.close = end.recv, lambda: None
        self.write = lambda data: end.send(bytes(data))
        self.inWaiting = lambda: 0


@pytest.fixture(scope="module")
def server():
    """Its port, and the SoC's csr.csv."""
    options = VerilatorOptions(opt_level="O0")
    folder = elaborate(create_soc, f"bridge {SIMD} {POLYMUL}", options)
    with SimulatorProcess(Simulator(folder, compile_simulator(folder, options), {})) as process:
        comm = CommUART("loop://")
        comm.port = Wire(process.socket)
        server = RemoteServer(comm, "127.0.0.1", 0)
        server.open()
        threading.Thread(target=server._serve_thread, daemon=True).start()
        yield server.socket.getsockname()[1], folder / "csr.csv"


@pytest.fixture
def bus(server):
    client = RemoteClient("127.0.0.1", server[0], csr_csv=server[1])
    client.open()
    client.socket.settimeout(600)
    client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    yield client
    client.close()


@pytest.mark.long
def test_the_example(server):
    output = run(sys.executable, EXAMPLES / "bridge/drive.py", server[1], str(server[0]))
    assert output == "57 * 83 = c1\ndeadbeef * cafef00d = 5fff38dde5c3e22b\n"


def test_the_example_soc_has_both_cores_and_no_cpu(tmp_path):
    page = (ROOT / "docs/use/bridge.md").read_text()
    words = re.search(r"(?ms)^(litegf add .*?) --load$", page)[1].replace("\\", "").split()
    run(*words, "--no-compile-gateware", cwd=tmp_path)
    assert changed_flags(POLYMUL) in " ".join(words)
    listed = (tmp_path / "csr.csv").read_text()
    for line in ("memory_region,simd,", "memory_region,polymul,", "config_cpu_type_none"):
        assert line in listed


@pytest.mark.long
def test_operands_longer_than_a_burst(bus):
    core, quarter = RemoteCore(bus, POLYMUL), POLYMUL.window.size // 4
    a, b = (random.Random(seed).getrandbits(4096) for seed in (1, 2))
    core.run("length", 4096)
    core.write(0, a.to_bytes(512, "little"))
    core.write(quarter, b.to_bytes(512, "little"))
    core.run("multiply")
    core.wait()
    assert int.from_bytes(core.read(2 * quarter, 1024), "little") == polynomial.product(a, b)


@pytest.mark.long
def test_an_error_of_the_core_is_raised_once(bus):
    core = RemoteCore(bus, POLYMUL)
    with pytest.raises(CoreError, match="polymul reports ARGUMENT") as caught:
        core.run("length", 4097)
    assert caught.value.flags == Status.ARGUMENT
    assert core.run("identify") == POLYMUL.identity


@pytest.mark.long
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda bus: RemoteCore(bus, Keccak()), "no core named 'keccak'"),
        (lambda bus: RemoteCore(bus, SIMD, "polymul"), "its region differs"),
        (lambda bus: RemoteCore(bus, Keccak(), "simd"), "no keccak answers|its region differs"),
        (lambda bus: RemoteCore(bus, SIMD).run("times"), "no operation 'times'; it has add"),
        (lambda bus: RemoteCore(bus, SIMD).run("mul", 1, 1 << 32), "b must be from 0"),
        (lambda bus: RemoteCore(bus, SIMD).run("mul", index=1), "index must be from 0 to 0"),
        (lambda bus: RemoteCore(bus, SIMD).read(0, 4), "no operand memories"),
        (lambda bus: RemoteCore(bus, POLYMUL).write(2, bytes(4)), "multiples of 4"),
        (lambda bus: RemoteCore(bus, POLYMUL).read(4, POLYMUL.window.size), "the size must be"),
    ],
)
def test_a_mistake_is_named(bus, mistake, cause):
    with pytest.raises((ValueError, ConnectionError), match=cause):
        mistake(bus)
