"""The cores and their adapters, in Amaranth alone."""

import time

IMPORTED_AT = time.time()
