import inspect
import textwrap

import pytest


@pytest.fixture
def plant(monkeypatch):
    """Changes one piece of a function's source, for the length of a test."""

    def plant(function, right, wrong):
        source = textwrap.dedent(inspect.getsource(function))
        assert source.count(right) == 1, f"{function.__qualname__} has changed: plant another bug"
        names = {}
        exec(source.replace(right, wrong), function.__globals__, names)
        monkeypatch.setattr(function, "__code__", names[function.__name__].__code__)

    return plant
