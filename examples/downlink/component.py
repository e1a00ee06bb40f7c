"""Both chains as Amaranth components, with no CPU: sealed frames cross a noisy channel."""

import numpy as np

from litegf.gateware.channel import Channel, operations
from litegf.gateware.link import Receiver, Transmitter, Verdict, key_packet
from litegf.host.testbench import Testbench

KEY = bytes(range(32))
MESSAGES = [b"battery: 7.9 V", b"wheel: 2100 rpm", b"panel: 41 C"]

channel = Channel(code="ccsds")
transmitter, receiver = (kind(channel=channel, sdls=True) for kind in (Transmitter, Receiver))
# In a design, `receiver.create()` is the submodule. Here a test bench drives its streams.
sender, ground = Testbench(transmitter), Testbench(receiver)
for bench in (sender, ground):
    bench.exchange({"key_sink": key_packet(KEY)}, {})

# A frame is a header, an SPI, an IV that rises, and a payload.
size = transmitter.frame_bytes
frames = [(bytes(19) + bytes([n]) + text).ljust(size) for n, text in enumerate(MESSAGES)]
sent = sender.exchange(
    {"frame_sink": list(b"".join(frames))},
    {"symbol_source": channel.symbols_of(len(frames)) // 2, "verdict_source": len(frames)},
)
symbols = [pair >> i & 1 for pair in sent["symbol_source"].payloads for i in (0, 1)]

# The signal arrives inverted, a symbol late, and with one symbol in 16 wrong.
signal = np.pad(1.0 - 2 * np.array(symbols), 1001)
signal += np.random.default_rng(1).normal(0, 0.66, len(signal))
words = np.clip(30 * signal, -127, 127).astype(np.int8).view("<u2").tolist()
ends = [0] * (len(words) - 1) + [1]
received = ground.exchange(
    {"symbol_sink": receiver.streams[0].packet(words, ends=ends)},
    {"frame_source": size * len(frames), "verdict_source": len(frames)},
)

data = bytes(payload & 0xFF for payload in received["frame_source"].payloads)
for n, verdict in enumerate(received["verdict_source"].payloads):
    print(f"{Verdict(verdict & 3).name}: {data[n * size : (n + 1) * size][20:].decode().strip()}")
print(f"wrong symbols: {ground.issue(operations.ERRORS) / ground.issue(operations.SYMBOLS):.0%}")
