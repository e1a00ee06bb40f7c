"""Each command's --help: its own options first, and none that can't matter to it."""

import re

import pytest

from litegf.host.cli import COMMANDS, command_line


@pytest.fixture
def shown(capsys):
    def help_of(words):
        with pytest.raises(SystemExit) as ending:
            command_line().parse_args([*words.split(), "--help"])
        assert ending.value.code == 0
        return capsys.readouterr().out

    return help_of


def flags(text):
    return re.findall(r"(?m)^  (?:-\w.*?, )?(--[\w-]+)", text)


@pytest.mark.parametrize("words", [*COMMANDS, "export fec", "synth simd", "explore gf2m"])
def test_the_usage_is_short(shown, words):
    usage = shown(words).partition("\n\n")[0]
    assert usage.startswith(f"usage: litegf {words} ") and len(usage.splitlines()) <= 3


@pytest.mark.parametrize(
    ("words", "own"),
    [
        ("sim", "--trace"),
        ("build", "--csr-csv"),
        ("code", "--packed"),
        ("validate", "--seed"),
        ("add", "--no-dma"),
        ("bench", "--page"),
    ],
)
def test_own_options_come_before_the_socs(shown, words, own):
    listed = flags(shown(words))
    later = ("--fec-code", *["--code-kib"] * ("--code-kib" in listed))
    assert all(listed.index(own) < listed.index(flag) for flag in later)


def test_what_cannot_matter_is_left_out_and_still_read(shown):
    listed = set(flags(shown("code")))
    assert {"--fec-depth", "--simd-single-cycle"} <= listed
    assert not listed & {"--bios", "--gf2m-step", "--polymul-levels"}
    assert "--bios" not in flags(shown("validate")) and "--bios" in flags(shown("sim"))
    assert (
        command_line().parse_args(["code", "encode", "dvb", "a", "b", "--gf2m-step", "1"]).gf2m_step
        == 1
    )


@pytest.mark.parametrize("command", ["sim", "add", "export cfu"])
def test_cores_narrows_it(shown, command):
    assert "--gf2m-step" in shown(command)
    assert "gf2m options" not in shown(f"{command} --cores simd")
