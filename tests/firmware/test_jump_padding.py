"""Without the CFU, the CPU shows the data cache the address of a load or store after a jump."""

import re

from litegf.soc.build import software
from litegf.soc.firmware import source_files
from litegf.soc.presets import default_preset
from tests.firmware.cross import Toolchain

# The linker makes a direct jump of a call. A label may stand before a `nop`.
CALL_OR_LABEL = re.compile(r"\tauipc\t.*\n.*:\t(jr|jalr)\b|\n\n\w+ <.*>:")
BARE_JUMP = re.compile(r"(?m):\t(ret|jr|jalr)\b.*$(?!\n.*:\tnop$)")


def test_code_with_secrets_has_a_nop_after_each_jump_through_a_register(small_simulator, tmp_path):
    toolchain = Toolchain(small_simulator.build_dir, tmp_path, default_preset().cores, cfu=False)
    objdump = toolchain.c[0].removesuffix("gcc") + "objdump"
    library = software.packages(tmp_path, ["liblitegf"], source_files()) / "software/liblitegf"
    without_secrets = set(library.glob("lib/codes/**/*.c.o"))

    def bare_jumps(objects):
        listing = toolchain.run(objdump, "--disassemble", "--no-show-raw-insn", *objects)
        return set(BARE_JUMP.findall(CALL_OR_LABEL.sub("", listing)))

    assert {"ret", "jr"} <= bare_jumps(without_secrets)
    assert not bare_jumps(set(library.rglob("*.c.o")) - without_secrets)
