"""Migen takes names from bytecode, which changes with each Python."""

import os
import shutil
import subprocess

import pytest

from tests.programs import copy_sources

NAMES = ("uart_rxtx", "timer0_ev_pending", "host_waiting", "simd_identity", "simd_ev_enable")


@pytest.mark.long
@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14"])
def test_the_soc_elaborates_with_its_register_names(version, tmp_path):
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"python{version} is not on PATH")
    source = copy_sources(tmp_path / "source")
    scripts = tmp_path / "venv" / "bin"
    subprocess.run([python, "-m", "venv", scripts.parent], check=True)
    subprocess.run(
        [scripts / "pip", "install", "-qc", source / "constraints.txt", source], check=True
    )
    command = [scripts / "litegf", "sim", "--cores", "simd", "--no-compile-gateware"]
    environment = {**os.environ, "LITEGF_CACHE": str(tmp_path / "cache")}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    registers = (tmp_path / "build/sim/csr.csv").read_text()
    assert [name for name in NAMES if f"csr_register,{name}," not in registers] == []
