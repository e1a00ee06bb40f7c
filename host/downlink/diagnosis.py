"""Why a recording gave no frame."""

import re
from collections.abc import Iterator
from dataclasses import replace

from litegf.gateware.channel import Channel
from litegf.gateware.channel.conventions import CONVOLUTIONS, RANDOMISERS
from litegf.host.downlink.simulated import SimulatedLink
from litegf.host.downlink.symbols import READERS

# Of the input's start, on which other settings are tried.
SAMPLE_BYTES = 1 << 18
_OTHER_FILES = {
    rb"RIFF....WAVE|OggS|fLaC": "audio: demodulate it first",
    rb"\x1f\x8b\x08|PK\x03\x04|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh\d": "compressed: unpack it first",
    rb"\xff\xfe(.\x00){8}": "UTF-16 text, as a redirection in PowerShell makes of binary output",
    rb"(\xef\xbb\xbf)?[\t\r\n -~]+\Z": "text: save the symbols in binary",
}


def cause(sample: bytes, form: str, channel: Channel, lost: int, link: SimulatedLink | None) -> str:
    """With a `link`, other settings are tried on it, one at a time."""
    if not sample:
        return "the input is empty"
    for pattern, kind in _OTHER_FILES.items():
        if re.match(pattern, sample, re.DOTALL) and not lost:
            return f"the input is {kind}"
    for flags, other_form, other in _variants(form, channel) if link else ():
        assert link
        link.restart(other)
        whole = sample[: len(sample) // 4 * 4] if other_form == "float32" else sample
        # Packed bits are eight times as many symbols.
        pieces = READERS[other_form](
            [whole[: SAMPLE_BYTES // 8] if other_form == "bits" else whole]
        )
        for _ in link.receive(pieces if whole else ()):
            pass
        if link.counts["frames"]:
            return f"its start has frames under {flags}"
    if lost:
        return (
            "it has markers, so the signal is too weak, or CODE, its depth or --randomiser is wrong"
        )
    return "it is noise, or --symbols, --convolutional or --rate is wrong"


def _variants(form: str, channel: Channel) -> Iterator[tuple[str, str, Channel]]:
    for name in READERS:
        if name != form:
            yield f"--symbols {name}", name, channel
    for code in CONVOLUTIONS:
        if code != channel.convolution:
            flags = f"--convolutional {code.name}" + f" --rate {code.rate}" * (
                code.rate != channel.rate
            )
            yield flags, form, replace(channel, convolutional=code.name, rate=code.rate)
    # The short randomiser can't be told from none.
    long = max(RANDOMISERS, key=lambda name: len(RANDOMISERS[name].start))
    if channel.randomiser == long:
        yield "--randomiser 255 or none", form, replace(channel, randomiser="255")
    else:
        yield f"--randomiser {long}", form, replace(channel, randomiser=long)
