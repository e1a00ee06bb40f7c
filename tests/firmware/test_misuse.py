"""Noise from the CPU, on the bus and as custom instructions in turn; and the drivers' errors."""

import random
from dataclasses import replace

import pytest

from litegf.gateware.fabric.adapters.wishbone import region_size
from litegf.gateware.fabric.port import IDENTIFY, Status
from litegf.gateware.registry import CORES
from litegf.host.bench.lab import measured_preset
from litegf.host.client import Client
from litegf.host.validation.checks import CHECKS
from tests.conftest import open_shell
from tests.sweeps import cases_of

RANGE, BUSY, CORE = -1, -4, -5  # LGF_ERROR_*
AFTER_NOISE = (
    *("gf2m", "gf", "modmul", "fp", "sha3", "fec", "gcm"),
    *("hmac", "x25519", "mlkem", "link", "channel"),
)


@pytest.mark.long
@pytest.mark.parametrize(
    ("cfu", "seeds"),
    [
        pytest.param(True, range(1, 6), id="cfu"),
        pytest.param(False, range(6, 8), id="bus"),
    ],
)
def test_right_answers_follow_noise_on_both_paths(cfu, seeds):
    preset = replace(measured_preset(), cfu=cfu)
    cores = sorted(preset.cores, key=lambda core: core.number)
    sizes = ",".join(str(region_size(core.window)) for core in cores)
    requests = (getattr(cases_of(core.name), "EMPTIES", (IDENTIFY, 0)) for core in cores)
    empties = ",".join(f"{operation.code},{a}" for operation, a in requests)
    # A run of its own: other tests look for what is left in the cores.
    with open_shell(preset) as soc:
        client = Client(soc)
        info = client.info()
        for seed in seeds:
            flags = soc.command(f"misuse_noise {seed} {sizes} {empties}")
            assert set(flags) == set(CORES)
            assert all(Status.UNDEFINED in Status(int(raised)) for raised in flags.values())
            for name in AFTER_NOISE:
                for answer, expected in CHECKS[name](client, info, random.Random(seed)):
                    assert answer == expected, (name, seed)
            assert set(soc.command("selftest").values()) == {"ok"}


def test_each_driver_reports_misuse_once(either_soc):
    errors = {"undefined": CORE, "order": CORE, "range": RANGE, "busy": BUSY, "window": BUSY}
    reply = either_soc.command("misuse_errors")
    assert len(reply) == 19
    assert reply == {case: f"{errors[case.split('_')[1]]} 0" for case in reply}


@pytest.mark.long_except("modmul*", "poly mul*")
@pytest.mark.parametrize(
    "command",
    [
        "ecdh k-163 5",
        "ecdh_on_simd sect113r1 5",
        "poly mul 127 3 5",
        "poly inv 11 7",
        "modmul mul 3 5",
        "fp mul 65 3 5",
        "sha3 256 00",
        f"hqc keygen 1 {'00' * 32}",
        f"sha2 256 {'00' * 300}",
        f"ed25519 sign {'00' * 32} 00",
        f"ecdsa sign P-256 5 {'00' * 32}",
        f"mlkem keygen 512 {'00' * 64}",
        f"mldsa keygen 44 {'00' * 32}",
        "channel start",
    ],
)
def test_an_old_flag_does_not_fail_a_library_call(soc, command):
    def values():
        return {name: value for name, value in soc.command(command).items() if "cycles" not in name}

    expected = values()
    soc.command("misuse_flags")
    try:
        assert values() == expected
    finally:
        soc.command("misuse_errors")
