"""AES in GCM and CTR, on a stream."""

from litegf.gateware.aesgcm.packets import Command, Verdict, packet, wide_message
from litegf.gateware.aesgcm.parameters import Aesgcm

__all__ = ["Aesgcm", "Command", "Verdict", "packet", "wide_message"]
