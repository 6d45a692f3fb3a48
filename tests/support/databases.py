import pytest


def on_both(fixture, in_ci):
    """Gives a fixture the name of each database. CI has time for only one of them."""
    names = [
        pytest.param(name, marks=() if name == in_ci else [pytest.mark.slow, pytest.mark.beyond_ci])
        for name in ("sqlite", "postgres")
    ]
    return pytest.mark.parametrize(fixture, names, indirect=True)
