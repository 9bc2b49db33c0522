import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real grammars and lexicons, which is not part of the project."""
    if not os.environ.get("TYPEIND_CORPUS"):
        pytest.skip("TYPEIND_CORPUS is not set")
    return Path(os.environ["TYPEIND_CORPUS"])


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"
