"""Files through `litegf code` and the client, against reedsolo and Linux's lib/bch."""

import os
import random
import socket
import stat
import subprocess
import tracemalloc

import bchlib
import pytest
from reedsolo import RSCodec

from litegf.host import cli, soc_choice
from litegf.host.client import Client, DamageError
from litegf.host.transport.shell import Shell
from litegf.soc.simulator.process import SimulatorProcess
from tests.programs import simulated_port
from tests.small_soc import LITEGF, SMALL_SOC


@pytest.fixture(scope="module")
def client(small_simulator):
    with Client(Shell(SimulatorProcess(small_simulator), checksums=True)) as client:
        yield client


@pytest.fixture
def code(small_simulator, monkeypatch, tmp_path, capsys):
    """Runs the command in this process. Gives its status, its reply's lines and its errors."""

    def connect(args):
        return Client(Shell(SimulatorProcess(small_simulator), checksums=True))

    def run(*arguments):
        status = cli.main(["code", *arguments])
        output = capsys.readouterr()
        return status, output.out.splitlines(), output.err

    monkeypatch.setattr(soc_choice, "connect", connect)
    monkeypatch.chdir(tmp_path)
    return run


def damaged(data, positions):
    return bytes(byte ^ (i in positions) for i, byte in enumerate(data))


@pytest.mark.parametrize("size", [0, 1, 187, 188, 189, 1000])
def test_any_length_is_reedsolos_and_comes_back(client, size):
    data = random.Random(size).randbytes(size)
    blocks = client.code_encode("dvb", data, raw=True)
    assert blocks == RSCodec(16, nsize=204).encode(data)
    words = -(-size // 188)
    assert client.code_decode(
        "dvb", damaged(blocks, range(0, size + 16 * words, 204)), raw=True
    ) == (
        data,
        [1] * words,
    )


def test_nand_sectors_are_linuxs(client):
    data, linux = random.Random(1).randbytes(600), bchlib.BCH(4, m=13)
    blocks = client.code_encode("m=13,t=4", data)
    assert blocks == b"".join(part + linux.encode(part) for part in (data[:512], data[512:]))
    assert client.code_decode("m=13,t=4", damaged(blocks, {3, 512, 520})) == (data, [2, 1])
    assert client.code_encode("m=13,t=4,erased=1", b"\xff" * 600) == b"\xff" * 614


@pytest.mark.parametrize("name", ["m=13,t=4", "m=13,t=1", "m=13,t=4,erased=1"])
def test_blank_sectors_stay_blank_and_their_flips_count(client, name):
    dump = b"\xff" * len(client.code_encode(name, bytes(1100)))
    assert client.code_decode(name, dump) == (b"\xff" * 1100, [0, 0, 0])
    assert client.code_decode(name, damaged(dump, {600, 1050})) == (b"\xff" * 1100, [0, 1, 1])


@pytest.mark.parametrize("name", ["dvb", "aztec-mode,n=15,k=9,depth=3", "aztec10,n=60,k=56"])
def test_checked_data_are_any_bytes_and_come_back_or_raise(client, name):
    data = random.Random(6).randbytes(150)
    stored = client.code_encode(name, data)
    repaired, changes = client.code_decode(name, b"x" + damaged(stored, {20}))
    assert (repaired, sum(changes)) == (data, 1)
    with pytest.raises(DamageError, match="lost_bytes: 0 to the end") as raised:
        client.code_decode(name, stored[:140])
    assert raised.value.data[:10] == data[:10] and client.cycles is None
    with pytest.raises(DamageError, match="add --raw"):
        client.code_decode(name, bytes(100))


def test_the_client_asks_for_info_once(client, monkeypatch):
    client.code_encode("dvb", b"first")
    lines, command = [], client.shell.command
    monkeypatch.setattr(client.shell, "command", lambda line: lines.append(line) or command(line))
    client.code_encode("dvb", b"second")
    assert [line.split()[:2] for line in lines] == [["rs", "protect"]]


def test_wide_symbols_take_two_bytes(client):
    symbols = [random.Random(i).randrange(1024) for i in range(25)]
    expected = RSCodec(4, nsize=24, c_exp=10, prim=0x409, fcr=1).encode(symbols)
    data = b"".join(symbol.to_bytes(2, "big") for symbol in symbols)
    blocks = client.code_encode("aztec10,n=24,k=20", data, raw=True)
    assert blocks == b"".join(symbol.to_bytes(2, "big") for symbol in expected)
    assert client.code_decode("aztec10,n=24,k=20", damaged(blocks, {0, 51}), raw=True) == (
        data,
        [1, 1],
    )


@pytest.mark.parametrize(
    "name", ["aztec-mode,n=15,k=9,depth=3", "aztec10,n=21,k=15", "ccsds,n=40,k=8,depth=5"]
)
def test_packed_symbols_take_any_bytes(client, name):
    options = {"raw": True, "packed": True, "randomised": False}
    for size in (1, 12, 41, 97):
        data = random.Random(size).randbytes(size)
        blocks = client.code_encode(name, data, **options)
        repaired, changes = client.code_decode(name, damaged(blocks, {0}), **options)
        assert (repaired, sum(changes)) == (data, 1)


def test_a_correction_in_a_shortened_words_padding_loses_it(client):
    word = bytes(RSCodec(16).encode(b"\x05" + bytes(100) + b"tail"))
    assert client.code_decode("dvb", word[-20:], raw=True) == (b"tail", [None])


def test_blocks_are_padded_and_masked_as_their_code_says(client):
    def block(piece):
        parity = RSCodec(4, fcr=1).encode(piece.ljust(251, b"\0"))[-4:]
        return piece + (int.from_bytes(parity, "big") ^ 0x9696).to_bytes(4, "big")

    name, data = "n=24,k=20,poly=11d,fcr=1,pad=end,mask=9696", random.Random(8).randbytes(27)
    blocks = client.code_encode(name, data, raw=True)
    assert blocks == block(data[:20]) + block(data[20:])
    assert client.code_decode(name, damaged(blocks, {3, 24, 34}), raw=True) == (data, [1, 2])
    # A correction in what pads the short block shows that it is not the word that was sent.
    longer = block(data[20:] + b"\x01")
    assert client.code_decode(name, longer[:7] + longer[8:], raw=True) == (data[20:], [None])
    assert client.code_decode(name, damaged(client.code_encode(name, data), {0}))[0] == data


def test_the_fec_core_serves_its_own_code(soc):
    client, data = Client(soc), random.Random(2).randbytes(500)
    blocks = client.code_encode("g709", data, raw=True)
    assert client.last_command.startswith("fec protect") and blocks == RSCodec(16).encode(data)
    received = damaged(blocks, {1, 2, *range(255, 264), 540})
    assert client.code_decode("g709", received, raw=True) == (
        data[:239] + received[255:494] + data[478:],
        [2, None, 1],
    )
    assert client.last_command.startswith("fec repair")


def test_bulk_transfers_cost_a_fifth_of_typed_words(client, small_simulator):
    def cycles_of(client, work):
        before = int(client.info()["uptime_cycles"])
        work()
        return int(client.info()["uptime_cycles"]) - before

    data = random.Random(3).randbytes(9400)
    with Client(Shell(SimulatorProcess(small_simulator))) as typed:
        one_word = cycles_of(typed, lambda: [typed.rs_encode("dvb", data[:188]) for _ in range(10)])
    assert 5 * cycles_of(client, lambda: client.code_encode("dvb", data, raw=True)) < 5 * one_word


def test_lost_words_give_status_1_and_their_offsets(code, tmp_path):
    data = random.Random(4).randbytes(700)
    (tmp_path / "in").write_bytes(data)
    status, lines, _ = code("encode", "--raw", "DVB", "in", "sent")
    assert (status, lines[:3]) == (0, ["bytes: 700", "words: 4", "core: simd"])
    cycles = int(lines[3].removeprefix("cycles: "))
    assert lines[4] == f"Mbit/s: {700 * 8 * 50 / cycles:.1f}"

    received = damaged((tmp_path / "sent").read_bytes(), {0, 1, *range(408, 420)})
    (tmp_path / "received").write_bytes(received)
    status, lines, _ = code("decode", "--raw", "dvb", "received", "out")
    assert status == 1
    assert lines[:6] == [
        "lost_word: 2, in the block at offset 408 of the input and 376 of the output",
        *("bytes: 700", "words: 4", "corrected: 1", "errors: 2", "lost: 1"),
    ]
    assert "can't verify" in lines[6]
    assert (tmp_path / "out").read_bytes() == data[:376] + received[408:596] + data[564:]


def test_a_loss_never_replaces_an_earlier_output(code, tmp_path):
    data, sent, out = random.Random(7).randbytes(300), tmp_path / "sent", tmp_path / "out"
    (tmp_path / "in").write_bytes(data)
    (tmp_path / "in").chmod(0o600)
    assert code("encode", "dvb", "in", "sent")[0] == 0
    status, lines, errors = code("decode", "dvb", "sent", "out")
    assert (status, errors) == (0, "")
    assert lines[:6] == [
        *("bytes: 300", "words: 2", "corrected: 0", "errors: 0", "lost: 0", "verified: yes")
    ]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (sent, out)} == {0o600}

    status, _, errors = code("decode", "g709", "sent", "out")
    assert status == 1 and "encoded with dvb, not g709" in errors
    sent.write_bytes(sent.read_bytes()[:204])
    status, lines, _ = code("decode", "dvb", "sent", "out")
    assert (status, lines[0]) == (1, "lost_bytes: 0 to the end: damaged or missing")
    assert lines[1].startswith("kept: out") and "verified: no" in lines
    assert out.read_bytes() == data and len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("encode dvb in in", "is the input too"),
        ("encode dvb in link", "is the input too"),
        ("encode dvb in mine", "not one of LiteGF's files"),
        ("encode dvb absent out", "No such file"),
        ("encode dvb . out", "Is a directory"),
        ("encode dvb in absent/out", "there is no folder"),
        ("encode dvd in out", "unknown code"),
        ("encode pocsag32 in out", "must be a Reed-Solomon code"),
        ("encode dvb,depth=0 in out", "depth must be from 1 to 255"),
        ("encode depth=0,n=255,k=239,poly=11d in out", "depth must be from 1 to 255"),
        ("encode --raw kp4 in out", "a symbol takes two bytes"),
        ("encode --raw aztec6,n=60,k=50 in out", "symbol at offset 204 has more than 6 bits"),
        ("encode --raw dvb,depth=255 in out", "the SoC answers: line too long"),
        ("decode --raw ccsds in out", "give --randomised yes or"),
        ("encode --raw --randomised yes dvb in out", "is for CCSDS's codes"),
        ("encode --randomised yes ccsds in out", "add --raw"),
        ("decode --raw dvb in out", "ends in 1 bytes"),
        ("decode --raw dvb,n=189,k=173 in out", "ends in 16 bytes"),
    ],
)
def test_a_failed_run_leaves_everything_as_it_was(code, tmp_path, arguments, cause):
    (tmp_path / "in").write_bytes(bytes(204) + b"\x40")
    (tmp_path / "mine").write_text("mine")
    os.link("in", "link")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, lines, errors = code(*arguments.split())
    assert (status, lines) == (2, []) and cause in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.long
def test_memory_does_not_grow_with_the_file(code, tmp_path):
    def peak(size):
        (tmp_path / "in").write_bytes(bytes(size))
        tracemalloc.start()
        assert code("encode", "dvb", "in", "out")[0] == 0
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(400_000) < peak(40_000) + 100_000


@pytest.fixture(scope="module")
def port():
    with simulated_port(*SMALL_SOC) as port:
        yield port


def on_port(port, *arguments, **options):
    command = [LITEGF, "code", *arguments, "--port", port]
    return subprocess.run(command, stderr=subprocess.PIPE, timeout=120, **options)


def test_through_pipes_sockets_and_redirections(port, tmp_path):
    data = random.Random(5).randbytes(300)
    sent = on_port(port, "encode", "dvb", "-", "/dev/fd/1", input=data, stdout=subprocess.PIPE)
    assert sent.stderr.startswith(b"bytes: 300\nwords: 2\n")
    ours, theirs = socket.socketpair()
    with ours, theirs, (tmp_path / "out").open("wb", buffering=0) as out:
        ours.sendall(sent.stdout)
        ours.shutdown(socket.SHUT_WR)
        out.write(b"first")
        done = on_port(port, "decode", "dvb", "/dev/stdin", "-", stdin=theirs, stdout=out)
    assert (done.returncode, (tmp_path / "out").read_bytes()) == (0, b"first" + data)


@pytest.mark.parametrize("names", ["fifo out", "in fifo"])
def test_the_time_limit_covers_a_fifo_with_nobody_at_its_other_end(port, tmp_path, names):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "in").write_text("data")
    done = on_port(port, "encode", "dvb", *names.split(), "--timeout", "1", cwd=tmp_path)
    assert done.returncode == 2 and b"time limit of 1 s" in done.stderr


def test_a_preset_chooses_the_soc(monkeypatch, capsys):
    def build(preset):
        raise ValueError(" ".join(core.name for core in preset.cores))

    monkeypatch.setattr(soc_choice.sim, "build", build)
    assert cli.main(["code", "encode", "ccsds", os.devnull, os.devnull, "--preset", "link"]) == 2
    assert capsys.readouterr().err == "litegf: error: fec aesgcm channel\n"
