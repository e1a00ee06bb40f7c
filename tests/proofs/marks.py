import pytest


def long(*values, id=None):
    """A case of a parametrised test that runs in `make test-long` alone."""
    return pytest.param(*values, id=id, marks=pytest.mark.long)
