import pytest

from prgraph import read_sentences


@pytest.fixture
def read(tmp_path):
    """Saves a file, and reads it as sentences of (token, tag)."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [list(zip(s.tokens, s.tags, strict=True)) for s in read_sentences(path, **options)]

    return read
