"""What reedsolo expects of a Reed-Solomon encoder and decoder."""

import reedsolo

from litegf.gateware.catalogue.codes import FROM_DUAL_BASIS, TO_DUAL_BASIS
from litegf.gateware.linear import image


class Oracle:
    """reedsolo, held to the code's radius. It needs a base that is primitive."""

    def __init__(self, code):
        self.code = code
        self._codec = reedsolo.RSCodec(
            code.parity_symbols,
            code.order,
            code.first_root,
            code.polynomial,
            code.base,
            code.degree,
        )

    def distance(self, a, b):
        return a != b

    def overfull(self, symbols, full):
        return False

    def _converted(self, mapping, symbols):
        return [image(mapping, s) if self.code.dual_basis else s for s in symbols]

    def encode(self, data):
        word = self._codec.encode(self._converted(FROM_DUAL_BASIS, data))
        return self._converted(TO_DUAL_BASIS, word)

    def decode(self, word, erased):
        """The codeword within the radius, or None."""
        try:
            found = self._codec.decode(self._converted(FROM_DUAL_BASIS, word), erase_pos=erased)[1]
        except (reedsolo.ReedSolomonError, ZeroDivisionError):
            return None
        found = self._converted(TO_DUAL_BASIS, found)
        errors = sum(
            a != b for i, (a, b) in enumerate(zip(word, found, strict=True)) if i not in erased
        )
        return found if 2 * errors + len(erased) <= self.code.parity_symbols else None
