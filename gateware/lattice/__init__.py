"""Polynomials of ML-KEM and ML-DSA."""

from litegf.gateware.lattice.parameters import Lattice

__all__ = ["Lattice"]
