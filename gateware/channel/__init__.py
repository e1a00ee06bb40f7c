"""CCSDS's synchronisation and channel coding: from soft symbols to frames, and back."""

from litegf.gateware.channel.parameters import Channel

__all__ = ["Channel"]
