"""Any lexicon gives a grammar that is valid and lossless, by a judge that is not typeind."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from oracle import assert_lossless
from strategies import as_avm, lexicons

import typeind
from typeind.induction.inducer import METHODS


def induced_files(text, method):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.avm")
        path.write_text(text, encoding="utf-8")
        return typeind.induce(path, method=method).files


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=50)
@given(lexicon=lexicons())
def test_random_lexicons_are_lossless(method, lexicon):
    assert_lossless(induced_files(as_avm(lexicon), method), list(lexicon.items()))
