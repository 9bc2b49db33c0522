import os
from pathlib import Path

import pytest
from hypothesis import settings

import typeind

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
# What a command prints must not depend on how busy the machine is.
os.environ["TYPEIND_PROGRESS"] = "0"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real grammars and lexicons, which is not part of the project."""
    if not os.environ.get("TYPEIND_CORPUS"):
        pytest.skip("TYPEIND_CORPUS is not set")
    return Path(os.environ["TYPEIND_CORPUS"])


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"


@pytest.fixture
def read(tmp_path):
    """Reads a lexicon from a file of this name and content."""

    def read(name, text, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return typeind.read_lexicon(tmp_path / name, **options)

    return read
