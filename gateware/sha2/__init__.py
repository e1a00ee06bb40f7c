"""The compression functions of SHA-256 and SHA-512."""

from litegf.gateware.sha2.parameters import Sha2

__all__ = ["Sha2"]
