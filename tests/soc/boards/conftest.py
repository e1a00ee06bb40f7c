import json
import os
import shutil
import signal

import pytest

from litegf.host import cli
from litegf.host.commands import build as build_command
from litegf.host.transport import serial_port
from litegf.soc.boards import flow
from litegf.soc.boards.contents import Contents
from litegf.soc.boards.design import Firmware, Gateware
from tests.soc.boards.cells import cell
from tests.soc.boards.stand_ins import StandIns


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """No real tool, database or board can be reached in their place."""
    programs = StandIns(tmp_path / "tools")
    hidden = ("nextpnr-xilinx", "nextpnr-himbaechel-xilinx", "vivado", "openFPGALoader")
    which = shutil.which

    def find(name, *arguments, **options):
        if name in hidden:
            return which(name, path=programs.bin)
        return which(name, *arguments, **options)

    monkeypatch.setattr(shutil, "which", find)
    monkeypatch.setenv("PATH", f"{programs.bin}{os.pathsep}{os.environ['PATH']}")
    for name in ("CHIPDB", "ARTIX7_CHIPDB", "PRJXRAY_DB_DIR", "LITEX_ENV_VIVADO"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(serial_port, "board_ports", list)
    monkeypatch.setattr(build_command, "PORT_WAIT_SECONDS", 0)
    return programs


@pytest.fixture
def litegf(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder of its own, and returns its status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)

    def run(line):
        status = cli.main(line.split())
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def cells(monkeypatch, tmp_path_factory):
    """The netlist that stands in for yosys's."""
    cells = {"lut": cell("LUT6")}

    def synthesize(*arguments, **options):
        folder = tmp_path_factory.mktemp("netlist")
        for name in ("litegf.json", "litegf.ys", "yosys.log"):
            (folder / name).write_text(json.dumps({"modules": {"litegf": {"cells": cells}}}))
        return folder

    monkeypatch.setattr(flow, "synthesize", synthesize)
    return cells


@pytest.fixture(scope="session")
def elaborated(tmp_path_factory):
    """What LiteX writes for a small SoC on the Arty."""
    folder = tmp_path_factory.mktemp("arty")
    (folder / "image").write_bytes(bytes(4))
    line = f"--board arty-a7-35t --cores modmul --firmware {folder}/image --output-dir {folder}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signal, "signal", lambda *arguments: None)
        patch.setattr(flow.firmware, "build_libraries", lambda folder: None)
        assert cli.main(["build", "--no-compile-gateware", *line.split()]) == 0
    return folder


@pytest.fixture
def build(litegf, stand_ins, cells, elaborated, monkeypatch):
    """`litegf build` on the Arty, which takes no time. Its toolchain is Vivado's stand-in."""

    def elaborate(design, folder):
        shutil.copytree(elaborated, folder, dirs_exist_ok=True)
        return Gateware([], "LiteGF arty-a7-35t 0123456789ab"), Firmware(Contents([], {}), 0xC0DE)

    stand_ins.vivado()
    monkeypatch.setattr(flow, "elaborate", elaborate)
    line = "build --board arty-a7-35t --cores modmul --toolchain vivado --core-clk-freq 50e6"
    return lambda options="": litegf(f"{line} {options}")
