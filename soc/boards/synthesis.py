"""A board's SoC through yosys."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from litegf.soc.boards.artix7 import fan_out, twin_inputs
from litegf.soc.boards.board import Device
from litegf.soc.boards.netlist import Netlist
from litegf.soc.build import yosys
from litegf.soc.build.cache import cached

# The top module, and the stem of every file in the `gateware` folder.
TOP = "litegf"
BITSTREAM, NETLIST = f"{TOP}.bit", f"{TOP}.json"


def synthesize(
    device: Device,
    identity: str,
    sources: Sequence[Path],
    memories: Mapping[str, str],
    *,
    dsp: bool,
    apart: Sequence[str] = (),
) -> Path:
    """The cache's folder with the netlist. `identity` stands for the Verilog, whose comments hold
    the time, and `memories` has the text of each file that it reads."""
    names = [source.name for source in sources]
    script = yosys.recipe(device.family, names, TOP, pins=True, dsp=dsp, apart=apart)
    script.append(f"write_json {NETLIST}")

    def build(folder: Path) -> None:
        # yowasp's programs can't open every absolute path.
        for name, text in (
            {path.name: path.read_text() for path in sources} | {**memories}
        ).items():
            (folder / name).write_text(text)
        yosys.run("Synthesising", script, folder, TOP)
        if apart and device.family == "artix7":
            netlist = Netlist.read(folder / NETLIST, TOP)
            twin_inputs.merge(netlist)
            fan_out.share_loads(netlist)
            netlist.write(folder / NETLIST)

    method: list[str | Path] = [yosys.version(), Path(fan_out.__file__), Path(twin_inputs.__file__)]
    return cached("netlist", [identity, *memories.values(), *script, *method], build)
