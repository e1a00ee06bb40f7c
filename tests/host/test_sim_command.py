"""`litegf sim` as a user runs it: from scripts, pipes and terminals."""

import os
import pty
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest

from tests.small_soc import LITEGF, SMALL_SOC

SIM = [LITEGF, "sim", *SMALL_SOC]
PRODUCT = "gf mul 11b 57 83"  # FIPS 197's example


def sim(*arguments, **options):
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    return subprocess.run([*SIM, *arguments], capture_output=True, timeout=900, **options)


def without_cycles(output):
    return [line for line in output.decode().splitlines() if "cycles: " not in line]


@pytest.fixture(scope="module", autouse=True)
def built():
    assert sim("-c", "info").returncode == 0


def test_output_holds_the_replies_alone_and_every_command_runs():
    run = sim("-c", "gf mul 11b 5z 83", "-c", PRODUCT)
    assert run.returncode == 1
    error, result, _, cycles = run.stdout.decode().split("\n")[:-1]
    assert (error, result) == ("error: bad hexadecimal digit 'z' in A", "result: c1")
    assert cycles.removeprefix("cycles: ").isdigit()


def test_a_script_as_windows_saves_it_gives_the_same_replies(tmp_path):
    script = tmp_path / "my script.txt"
    text = "\ufeffGF\tMUL 0x11B 57 83 # größe\u2028info\r\n\r\n# 注释\r\ngf\u00a0add 11b 1 3"
    script.write_bytes(text.encode() + b" # \xe9")
    for run in (sim("--script", script), sim("--script", "-", input=script.read_bytes())):
        assert (run.returncode, without_cycles(run.stdout)) == (0, ["result: c1", "result: 2"])


@pytest.mark.long
def test_such_scripts_may_be_joined_or_piped_to_the_console():
    scripts = f"\ufeff{PRODUCT}\r\n\ufeffGF\tADD 11B 1 3 # größe".encode()
    for run in (sim("--script", "-", input=scripts), sim(input=scripts)):
        answers = [line for line in without_cycles(run.stdout) if line.startswith(("res", "err"))]
        assert answers == ["result: c1", "result: 2"]


@pytest.mark.long
def test_runs_with_standard_input_closed():
    for arguments, expected in [(["-c", PRODUCT], b"result: c1"), ([], b"litegf> ")]:
        run = sim(*arguments, stdin=None, preexec_fn=lambda: os.close(0))
        assert run.returncode == 0 and expected in run.stdout


def test_piped_input_is_answered_to_its_end():
    run = sim(input=f"{PRODUCT}\n".encode() * 99 + PRODUCT.encode())
    assert (run.returncode, run.stdout.count(b"result: c1")) == (0, 100)


def test_the_banner_suggests_a_command_that_works():
    suggestion = sim().stdout.decode().split("`")[1]
    run = sim("-c", suggestion)
    assert run.returncode == 0 and b"cycles: " in run.stdout


@pytest.mark.long_except("arguments[01]-*")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--script", "absent.txt"], "absent.txt"),
        (["--cores", "simd,fft"], "no core 'fft'"),
        (["--polymul-max-bits", "100"], "--cores leaves out"),
        (["--omit", "nothing"], "can't omit 'nothing'"),
        (["--firmware", LITEGF, "--cpu-type", "z80"], "z80"),
        (["--cpu-type", "lm32"], "the shell needs"),
        (["--timeout", "0.01", *["-c", "selftest"] * 50], "time limit"),
    ],
)
def test_what_cannot_run_gets_one_message(arguments, cause):
    run = sim(*arguments)
    assert run.returncode == 2 and b"Traceback" not in run.stderr
    assert cause in run.stderr.decode().splitlines()[-1]


def test_a_cache_path_that_litex_cannot_use_is_named(tmp_path):
    run = sim("-c", "info", env={**os.environ, "LITEGF_CACHE": str(tmp_path / "my cache")})
    assert run.returncode == 2 and b"my cache" in run.stderr and b"LITEGF_CACHE" in run.stderr


class Terminal:
    def __init__(self):
        self.keyboard, self.line = pty.openpty()
        self.settings = termios.tcgetattr(self.line)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.line)
        # A script's background job inherits an ignored Ctrl-C.
        command = ["env", "--default-signal=INT", "setsid", "--ctty", *SIM]
        self.process = subprocess.Popen(command, **streams)
        self.expect(b"litegf> ")
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        (self.simulator,) = map(int, children.read_text().split())

    def expect(self, text):
        screen = b""
        while text not in screen:
            assert select.select([self.keyboard], [], [], 120)[0], screen
            screen += os.read(self.keyboard, 4096)
        return screen

    def type(self, keys, until=b""):
        os.write(self.keyboard, keys)
        return self.expect(until)

    def simulator_ends(self):
        stat = Path(f"/proc/{self.simulator}/stat")
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            try:
                if stat.read_text().split()[2] == "Z":
                    return True
            except OSError:
                return True
            time.sleep(0.05)
        return False


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.keyboard)
    os.close(terminal.line)


@pytest.mark.parametrize(("key", "status"), [(b"\x03", 130), (b"\x04", 0), (None, 143)])
def test_leaving_restores_the_terminal_and_ends_the_simulator(terminal, key, status):
    terminal.type(b"gf mul 11b 1 1", b"11b 1 1")
    terminal.type(b"\x03", b"litegf> ")
    assert b"result: c1" in terminal.type(PRODUCT.encode() + b"4\x7f\r", b"litegf> ")
    if key:
        terminal.type(key)
    else:
        terminal.process.terminate()
    assert terminal.process.wait(60) == status
    assert termios.tcgetattr(terminal.line) == terminal.settings
    assert terminal.simulator_ends()


def test_the_simulator_does_not_outlive_a_killed_parent(terminal):
    terminal.process.kill()
    assert terminal.simulator_ends()


def test_no_socket_reaches_beyond_the_command_and_its_simulator(terminal):
    terminal.type(PRODUCT.encode() + b"\r", b"result: c1")
    unix = (row.split() for row in Path("/proc/net/unix").read_text().splitlines()[1:])
    # A row has an eighth column, its address, if another process could connect to it.
    unnamed = {f"socket:[{row[6]}]" for row in unix if len(row) == 7}
    for pid in (terminal.process.pid, terminal.simulator):
        files = map(os.readlink, Path(f"/proc/{pid}/fd").iterdir())
        sockets = {file for file in files if file.startswith("socket:")}
        assert sockets and sockets <= unnamed


def test_a_simulator_that_dies_is_reported(terminal):
    os.kill(terminal.simulator, signal.SIGKILL)
    terminal.expect(b"killed by signal 9")
    assert terminal.process.wait(60) == 2


@pytest.mark.long
@pytest.mark.parametrize(("flag", "name"), [("--trace", "sim.vcd"), ("--trace-fst", "sim.fst")])
def test_trace_writes_a_waveform(tmp_path, flag, name):
    run = sim(flag, "--trace-end", "1e8", "--output-dir", tmp_path, "-c", PRODUCT)
    assert without_cycles(run.stdout) == ["result: c1"]
    assert (tmp_path / name).stat().st_size > 20_000


def test_a_path_after_an_at_sign_stands_for_the_files_bytes(tmp_path):
    (tmp_path / "My Data#1.bin").write_bytes(b"123456789")
    run = sim("-c", "rs encode qr,n=13,k=9 @bin:'My Data#1.bin' # @absent", cwd=tmp_path)
    assert without_cycles(run.stdout) == ["codeword: 3132333435363738396567c5f6"]


def test_a_word_that_is_lost_among_many_is_a_failure():
    word = "3132333435363738396567c5f6"
    for other, status, changed in ((word, 0, "0 0"), ("ffeedd" + word[6:], 1, "0 lost")):
        run = sim("-c", f"rs repair qr,n=13,k=9 {word}{other}")
        assert run.returncode == status and f"changed: {changed}" in without_cycles(run.stdout)
