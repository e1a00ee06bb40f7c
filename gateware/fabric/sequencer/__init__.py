"""Runs a core's own operations from programs in a ROM, with no CPU."""

from litegf.gateware.fabric.sequencer.assembler import Rom, assemble
from litegf.gateware.fabric.sequencer.component import Sequencer
from litegf.gateware.fabric.sequencer.language import (
    Call,
    Public,
    Secret,
    SecretBranchError,
    Steps,
    call,
    repeat,
    when,
)

__all__ = [
    "Call",
    "Public",
    "Rom",
    "Secret",
    "SecretBranchError",
    "Sequencer",
    "Steps",
    "assemble",
    "call",
    "repeat",
    "when",
]
