from pathlib import Path

import pytest

from wflint.source.file import SourceFile
from wflint.source.loader import load


@pytest.fixture(params=["c", "pure"])
def read(request, monkeypatch):
    """Load text or bytes, once with each YAML parser."""
    monkeypatch.setenv("WFLINT_PURE_YAML", "1" if request.param == "pure" else "")
    return lambda data: load(SourceFile.decode(Path("ci.yml"), data.encode() if isinstance(data, str) else data))
