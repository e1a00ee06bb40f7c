"""`litegf link`, on files as people save them."""

import argparse
import base64
import gzip
import io
import signal
import stat

import numpy as np
import pytest

from litegf.host.commands import link as command
from litegf.host.downlink.frames import read_key
from tests.downlink import (
    convolved,
    framed,
    needs_libfec,
    noise,
    open_frame,
    sealed,
    sequence,
    soft,
)
from tests.programs import TIME_LIMIT, run, running, simulated_port

pytestmark = needs_libfec
KEY = bytes(range(16))
FRAMES = [np.random.default_rng(n).bytes(223) for n in range(3)]
DATA = b"".join(FRAMES)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def link(tmp_path, capsys):
    def operate(operation, data, *flags, code="ccsds"):
        """The status, the output and what was printed."""
        source, target = tmp_path / f"{operation}.in", tmp_path / f"{operation}.out"
        source.write_bytes(data)
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        status = command.run(parser.parse_args([operation, code, str(source), str(target), *flags]))
        return status, target.read_bytes(), "".join(capsys.readouterr())

    return operate


def as_npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


SAVED = {
    "soft8": ("soft8", lambda x: soft(x).tobytes()),
    "plus-and-minus-one": ("soft8", lambda x: soft(x, amplitude=1).tobytes()),
    "odd-length": ("soft8", lambda x: b"\x05" + soft(x).tobytes()),
    "npy": ("soft8", lambda x: as_npy(soft(x))),
    "uint8": ("uint8", lambda x: (255 * x).astype(np.uint8).tobytes()),
    "tiny-floats": ("float32", lambda x: (soft(x) * 1e-9).astype("<f4").tobytes()),
    "huge-floats": ("float32", lambda x: (soft(x) * 1e30).astype("<f4").tobytes()),
    "nan-and-inf": (
        "float32",
        lambda x: np.append([np.nan] * 99 + [np.inf, -np.inf], soft(x)).astype("<f4").tobytes(),
    ),
    "packed": ("bits", lambda x: np.packbits(x).tobytes()),
    "unpacked": ("bits", lambda x: x.astype(np.uint8).tobytes()),
    "unpacked-npy": ("bits", lambda x: as_npy(x.astype(np.uint8))),
    "packed-amid-zeros": ("bits", lambda x: bytes(9000) + np.packbits(x).tobytes() + bytes(9000)),
}


@pytest.mark.long_except("soft8", "nan-and-inf", "packed")
@pytest.mark.parametrize("saved", SAVED)
def test_every_way_to_save_symbols_gives_the_frames(link, saved):
    form, save = SAVED[saved]
    status, data, printed = link("receive", save(convolved(framed(FRAMES))), "--symbols", form)
    assert (status, data) == (0, DATA) and printed.startswith("frames: 3\nlost: 0\n")


@pytest.mark.long_except("bits-*")
@pytest.mark.parametrize(
    ("form", "saved"),
    [
        ("soft8", lambda x: soft(x, amplitude=127).tobytes()),
        ("float32", lambda x: soft(x, amplitude=1).astype("<f4").tobytes()),
        ("bits", lambda x: np.packbits(x).tobytes()),
    ],
)
def test_send_writes_each_symbol_of_a_punctured_code(link, form, saved):
    wanted = convolved(framed(FRAMES[:1], "131071"), rate="3/4")
    flags = ("--symbols", form, "--rate", "3/4", "--randomizer", "131071")
    assert len(wanted) % 2
    status, symbols, printed = link("send", FRAMES[0], *flags)
    assert (status, symbols) == (0, saved(wanted))
    assert printed.startswith("frames: 1\nsymbols: 2763\n")


@pytest.mark.long
def test_a_file_of_many_pieces_goes_there_and_back(link, rng):
    data = rng.bytes(5 * 223 * 40)
    symbols = link("send", data, code="ccsds,depth=5")[1]
    assert link("receive", symbols, code="ccsds,depth=5")[:2] == (0, data)


def test_a_lost_frame_sets_the_status_and_no_frame_keeps_the_earlier_output(link, rng):
    symbols = soft(convolved(framed(FRAMES)))
    symbols[5000:7000] = noise(rng, 2000)
    status, data, printed = link("receive", symbols.tobytes())
    assert (status, data) == (1, FRAMES[0] + FRAMES[2]) and "lost: 1\n" in printed
    status, kept, printed = link("receive", noise(rng, 5000).tobytes())
    assert (status, kept) == (1, data) and "it is noise" in printed


@pytest.mark.parametrize("rate", ["1/2", "5/6"])
def test_an_inverted_recording_with_a_slipped_symbol_loses_one_frame(link, rate):
    symbols = -soft(convolved(framed(FRAMES), rate=rate))
    slipped = np.delete(symbols, len(symbols) // 2)
    status, data, printed = link("receive", slipped.tobytes(), "--rate", rate)
    assert (status, data) == (1, FRAMES[0] + FRAMES[2]) and "lost: 1\nlocks_lost: 1\n" in printed


def test_a_users_file_is_never_replaced(link, tmp_path):
    (tmp_path / "receive.out").write_text("mine")
    with pytest.raises(ValueError, match=r"receive\.out"):
        link("receive", soft(convolved(framed(FRAMES))).tobytes())
    assert (tmp_path / "receive.out").read_text() == "mine"


def test_part_of_a_float_is_refused_before_the_work(link, monkeypatch):
    monkeypatch.delattr(command, "SimulatedLink")
    with pytest.raises(ValueError, match="part of a float32"):
        link("receive", bytes(4001), "--symbols", "float32")


@pytest.mark.long
def test_pipes_carry_the_data_alone():
    command_line = "litegf link send ccsds - - | litegf link receive ccsds - -"
    text = "a frame of text ".ljust(223, ".") * 2
    assert run(command_line, shell=True, stdin=None, input=text) == text


@pytest.mark.long
def test_ctrl_c_leaves_no_file(tmp_path):
    symbols = soft(convolved(framed(FRAMES))).tobytes()
    with running("litegf", "link", "receive", "ccsds", "-", tmp_path / "frames") as process:
        for _ in range(30):  # more than a pipe holds, so the command is at work
            process.stdin.write(symbols)
        process.send_signal(signal.SIGINT)
        assert process.wait(TIME_LIMIT) == 130
    assert not list(tmp_path.iterdir())


@pytest.mark.long
def test_on_the_link_presets_port(link, tmp_path, rng):
    frames, key = [open_frame(rng, iv, 5 * 223) for iv in range(2)], tmp_path / "key"
    key.write_text(KEY.hex())
    wanted = convolved(framed([sealed(KEY, frame) for frame in frames]), rate="3/4")
    with simulated_port("--preset", "link") as port:
        flags, code = ("--port", port, "--key", str(key), "--rate", "3/4"), "ccsds,depth=5"
        sent = link("send", b"".join(frames), *flags, code=code)
        assert sent[:2] == (0, soft(wanted, amplitude=127).tobytes())
        symbols = np.append(noise(rng, 101), -soft(wanted, 0.4, rng))
        assert link("receive", symbols.tobytes(), *flags, code=code)[:2] == (0, b"".join(frames))
        with pytest.raises(ValueError, match="built for ccsds,depth=5"):
            link("receive", b"", *flags)


MISTAKEN = {
    "--symbols float32": lambda x: soft(convolved(x)).astype("<f4").tobytes(),
    "--symbols bits": lambda x: convolved(x).astype(np.uint8).tobytes(),
    "--convolutional nasa-dsn": lambda x: soft(convolved(x, "nasa-dsn")).tobytes(),
    "--rate 5/6": lambda x: soft(convolved(x, rate="5/6")).tobytes(),
    "--randomiser 131071": lambda x: soft(convolved(framed(FRAMES, "131071"))).tobytes(),
    "compressed": lambda x: gzip.compress(soft(convolved(x)).tobytes()),
    "text": lambda x: "\r\n".join(map(str, soft(convolved(x)))).encode(),
    "UTF-16": lambda x: "\r\n".join(map(str, soft(convolved(x)))).encode("utf-16"),
    "audio": lambda x: b"RIFF\x24\0\0\0WAVEfmt " + bytes(999),
    "empty": lambda x: b"",
    "noise": lambda x: bytes(30_001),
}


@pytest.mark.long_except("--convolutional*", "compressed")
@pytest.mark.parametrize("cause", MISTAKEN)
def test_a_recording_without_frames_gets_its_cause(link, cause):
    status, data, printed = link("receive", MISTAKEN[cause](framed(FRAMES)))
    assert (status, data) == (1, b"") and cause in printed.splitlines()[-1]


@pytest.mark.parametrize(
    ("data", "flags", "code", "cause"),
    [
        (DATA + b"\n", [], "ccsds", "670 bytes, and must be whole frames of 223"),
        (bytes(223), ["--randomiser", "none"], "ccsds", "frame 0 would look like an idle"),
        (DATA, ["--convolutional", "none", "--rate", "3/4"], "ccsds", "is for ccsds's code"),
        (DATA, ["--rate", "4/5"], "ccsds", "must be 1/2, 2/3, 3/4, 5/6 or 7/8"),
        (DATA, [], "m=13,t=4", "needs a Reed-Solomon code of bytes"),
        (DATA, [], "g709,k=251", "to tell frames from noise"),
    ],
    ids=range(6),
)
def test_a_refusal_leaves_no_file(link, tmp_path, data, flags, code, cause):
    with pytest.raises(ValueError, match=cause):
        link("send", data, *flags, code=code)
    assert [path.name for path in tmp_path.iterdir()] == ["send.in"]


def test_the_frame_that_the_randomiser_would_silence_is_refused(link):
    with pytest.raises(ValueError, match="frame 1 would look like an idle carrier"):
        link("send", FRAMES[0] + np.packbits(sequence("255", 8 * 223)).tobytes())


@pytest.mark.long
def test_sdls_with_a_key_file(link, tmp_path, rng):
    frames, key = [open_frame(rng, iv) for iv in range(3)], tmp_path / "key"
    key.write_text(KEY.hex() + "\r\n")
    key.chmod(0o600)
    flags = ("--key", str(key))
    symbols = link("send", b"".join(frames), *flags)[1]
    assert symbols == soft(convolved(framed([sealed(KEY, f) for f in frames])), 0, 0, 127).tobytes()
    assert link("receive", symbols, *flags)[:2] == (0, b"".join(frames))
    assert stat.S_IMODE((tmp_path / "receive.out").stat().st_mode) == 0o600
    status, data, printed = link("receive", symbols * 2, *flags)
    assert (status, data) == (1, b"".join(frames)) and "replayed: 3\n" in printed
    with pytest.raises(ValueError, match="frame 1's IV doesn't rise"):
        link("send", frames[1] + frames[0], *flags)
    key.write_bytes(KEY[::-1])
    assert "every tag is wrong" in link("receive", symbols, *flags)[2]


@pytest.mark.parametrize("key", [KEY, bytes(range(200, 224)), bytes(range(32))], ids=len)
@pytest.mark.parametrize(
    "saved",
    [
        lambda key: key,
        lambda key: key.hex().encode(),
        lambda key: f"0x{key.hex().upper()}\r\n".encode("utf-8-sig"),
        lambda key: f"{key.hex(':')}\r\n".encode("utf-16"),
        lambda key: base64.b64encode(key) + b"\n",
    ],
    ids=["raw", "hex", "bom", "utf-16", "base64"],
)
def test_every_way_to_save_a_key(tmp_path, key, saved):
    (tmp_path / "key").write_bytes(saved(key))
    assert read_key(tmp_path / "key") == key


def test_padding_marks_base_64_with_no_line_end(tmp_path):
    (tmp_path / "key").write_bytes(base64.b64encode(KEY))
    assert read_key(tmp_path / "key") == KEY


@pytest.mark.parametrize(
    "content", [b"", KEY + b"\n", b"0123456789abcdef", b"k" * 32, KEY.hex()[1:].encode() + b"\n"]
)
def test_what_is_no_key_or_might_be_two_is_refused(tmp_path, content):
    (tmp_path / "key").write_bytes(content)
    with pytest.raises(ValueError, match="hexadecimal"):
        read_key(tmp_path / "key")
