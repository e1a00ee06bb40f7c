"""Receive CCSDS frames from a file of soft symbols, or send frames as symbols."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import fields
from pathlib import Path
from typing import BinaryIO

from litegf.gateware.channel import Channel
from litegf.gateware.link import Chain, Receiver, Transmitter
from litegf.host import soc_choice, user_files
from litegf.host.client import Client
from litegf.host.downlink import diagnosis, frames, symbols
from litegf.host.downlink.board import BoardLink
from litegf.host.downlink.simulated import SimulatedLink
from litegf.host.transport.shell import CommandError
from litegf.soc import entry

_SETTINGS = ("convolutional", "rate", "randomiser", "tolerance")
_PIECE_BYTES = 1 << 16
_PIECE_FRAMES = 16
_DROPS = ("lost", "forged", "replayed")

Link = SimulatedLink | BoardLink


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("operation", type=str.lower, choices=("receive", "send"))
    parser.add_argument("code", metavar="CODE", help="such as ccsds or ccsds,depth=5")
    user_files.add_arguments(parser)
    parser.add_argument(
        "--symbols", type=str.lower, choices=symbols.READERS, default="soft8", help="[%(default)s]"
    )
    for field in fields(Channel):
        if field.name in _SETTINGS:
            parser.add_argument(
                *dict.fromkeys(f"--{field.name}".replace("iser", end) for end in ("iser", "izer")),
                type=int if isinstance(field.default, int) else str.lower,
                default=field.default,
                help=f"{field.metadata['doc']} [%(default)s]".replace("`", ""),
            )
    parser.add_argument("--key", type=Path, metavar="FILE", help="seal or open the frames by SDLS")
    soc_choice.add_port_arguments(parser)


def run(args: argparse.Namespace) -> int:
    channel = Channel(code=args.code, **{name: getattr(args, name) for name in _SETTINGS})
    key = frames.read_key(args.key) if args.key else None
    receives = args.operation == "receive"
    chain = (Receiver if receives else Transmitter)(channel=channel, sdls=key is not None)
    size = user_files.checked_size(args.input, args.output)
    if receives:
        symbols.check_size(size or 0, args.symbols)
    else:
        frames.check_size(size or 0, chain)
    with ExitStack() as stack:
        try:
            link = _connect(stack, args, channel, key)
            # Opening a FIFO may wait, so that follows the start of --timeout.
            source = stack.enter_context(user_files.reading(args.input))
            return (_receive if receives else _send)(args, link, chain, source, size)
        except CommandError as error:
            raise ValueError(f"the SoC answers: {error}") from None


def _connect(
    stack: ExitStack, args: argparse.Namespace, channel: Channel, key: bytes | None
) -> Link:
    if args.port is None:
        link = SimulatedLink(channel, key, receives=args.operation == "receive")
        entry.limit_time(args.timeout)
        return stack.enter_context(link)
    entry.limit_time(args.timeout)
    return BoardLink(stack.enter_context(Client.open(args.port, baud=args.baud)), channel, key)


def _pieces(source: BinaryIO, piece_bytes: int, size: int | None) -> Iterator[bytes]:
    with user_files.progress_bar(size) as bar:
        while piece := source.read(piece_bytes):
            yield piece
            bar.update(len(piece))


def _send(
    args: argparse.Namespace, link: Link, chain: Chain, source: BinaryIO, size: int | None
) -> int:
    pieces = _pieces(source, _PIECE_FRAMES * chain.frame_bytes, size)
    checked = frames.sendable(pieces, chain)
    with user_files.writing(args.output, [args.input]) as output:
        for data in symbols.WRITERS[args.symbols](frames.all_symbols(link, checked, chain)):
            user_files.write(output, data)
    for name in ("frames", "symbols"):
        user_files.reporter(args.output)(f"{name}: {link.counts[name]}")
    return 0


def _receive(
    args: argparse.Namespace, link: Link, chain: Chain, source: BinaryIO, size: int | None
) -> int:
    report, sample, written = user_files.reporter(args.output), bytearray(), 0

    def sampled() -> Iterator[bytes]:
        for piece in _pieces(source, _PIECE_BYTES, size):
            sample.extend(piece[: diagnosis.SAMPLE_BYTES - len(sample)])
            yield piece

    sources = [path for path in (args.input, args.key) if path]
    with suppress(user_files.KeepEarlierError), user_files.writing(args.output, sources) as output:
        for data in link.receive(symbols.READERS[args.symbols](sampled())):
            user_files.write(output, data)
            written += len(data)
        if not written and user_files.is_earlier_output(args.output):
            report(f"kept: {args.output} is as it was")
            raise user_files.KeepEarlierError

    counts = Counter(link.counts)
    counts["frames"] = written // chain.frame_bytes
    for name in ("frames", *_DROPS[: 3 if args.key else 1], "locks_lost", "corrections"):
        report(f"{name}: {counts[name]}")
    if chain.channel.convolution.is_coded:
        report(f"symbols: {counts['symbols']}\nsymbol_errors: {counts['errors']}")
    if written:
        return entry.FAILED if any(counts[name] for name in _DROPS) else 0
    if counts["forged"]:
        cause = "every tag is wrong: the key is another, or the frames aren't sealed this way"
    else:
        trial = link if isinstance(link, SimulatedLink) else None
        cause = diagnosis.cause(bytes(sample), args.symbols, chain.channel, counts["lost"], trial)
    print(f"litegf: error: no frame was received: {cause}", file=sys.stderr)
    return entry.FAILED
