"""What the tests of the command share."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "docs" / "example"
TAGGED, RAW = EXAMPLE / "tagged.tsv", EXAMPLE / "raw.txt"
QUICK = ["--method", "crf", "--order", "1"]


def write(name, content):
    Path(name).write_bytes(content.encode())
    return name


def assert_refused(result, message):
    assert result.status != 0
    assert result.err.count("\n") == 1
    assert message in result.err
