"""One random case of `channel`: a frame goes out, and comes back through a bad channel."""

from random import Random

import numpy as np

from litegf.gateware.channel import Channel
from litegf.gateware.channel.conventions import CONVOLUTIONS, RANDOMISERS
from litegf.host.client import Client
from litegf.host.downlink.board import BoardLink
from litegf.host.validation.case import Answers, Info, settings
from litegf.host.validation.link import encoded

# So many symbols apart, even rate 7/8 corrects a weak wrong one.
_ERROR_SPACING = 301


def channel(soc: Client, info: Info, rng: Random) -> Answers:
    built, code = settings(info, "channel"), rng.choice(CONVOLUTIONS)
    core = Channel(
        code=built["code"],
        depth=int(built["depth"]),
        convolutional=code.name,
        rate=code.rate,
        randomiser=rng.choice(list(RANDOMISERS)),
    )
    link, frame = BoardLink(soc, core, None), rng.randbytes(core.frame_bytes)
    symbols = core.symbols(encoded(core.parsed_code, core.depth, frame, 0, rng))
    units = settings(info, "fec")["units"]
    if units != "decoder":
        yield next(link.send([frame])).tolist(), symbols[: len(symbols) & ~1]
    if units != "encoder":
        soft = (2 * np.array(symbols) - 1) * rng.choice([-100, -20, 20, 100])
        soft[_ERROR_SPACING::_ERROR_SPACING] //= -2
        late = np.zeros(rng.randrange(code.symbols), np.int8)
        yield b"".join(link.receive([late, soft.astype(np.int8)])), frame


CHECKS = (channel,)
USABLE = {"channel": lambda info: info.get("channel_frame_bytes") != "0"}
