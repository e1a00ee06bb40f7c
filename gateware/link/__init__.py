"""A telemetry link's whole chains, built from `channel`, `fec` and `aesgcm`, with no CPU."""

from litegf.gateware.link.chains import Chain, Receiver, Transmitter
from litegf.gateware.link.sdls import Verdict, key_packet

__all__ = ["Chain", "Receiver", "Transmitter", "Verdict", "key_packet"]
