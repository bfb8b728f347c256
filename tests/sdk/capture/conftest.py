import pytest

from support.capture import rigged, window


@pytest.fixture
def screen():
    with window() as surface:
        yield surface


@pytest.fixture
def rig(screen):
    with rigged() as installed:
        yield installed
