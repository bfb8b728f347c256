import shutil

import pytest

from support import studio


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    return studio.record(tmp_path_factory.mktemp("studio")).parent


@pytest.fixture
def folder(recorded, tmp_path):
    """Has game.py and run.agr."""
    return shutil.copytree(recorded, tmp_path / "my gäme")
