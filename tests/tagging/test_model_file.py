"""A model file loads as it was saved, or is refused with a message."""

import io
import json
import zipfile

import numpy as np
import pytest

from prgraph import InputError, Tagger
from prgraph.tagging.model.file import VERSION

SENTENCES = [["a", "b"], ["b", "c"]]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    Tagger("crf", order=2, sigma=1.0).fit(SENTENCES, [["D", "N"], ["N", "D"]]).save(path)
    return path


def rewritten(saved, path, changes):
    """A copy with valid checksums, in which members are replaced, or left out for None."""
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            if content is not None:
                target.writestr(name, content)
    return path


def with_header(saved, path, **changes):
    with zipfile.ZipFile(saved) as source:
        header = json.loads(source.read("header.json"))
    return rewritten(saved, path, {"header.json": json.dumps(header | changes)})


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_saving_a_loaded_model_gives_the_same_bytes(saved, tmp_path):
    Tagger.load(saved).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == saved.read_bytes()


def test_a_failed_save_leaves_the_old_file_whole(saved, tmp_path):
    path = tmp_path / "model"
    path.write_bytes(b"old")
    with pytest.raises(TypeError):
        Tagger.load(saved).save(path, {"not JSON": object()})
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("content", [b"", b"the\tDET\n", npy(np.ones(2))], ids=["empty", "text", "array"])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(InputError, match="other: not a prgraph model"):
        Tagger.load(tmp_path / "other")


@pytest.mark.parametrize("share", [0.1, 0.5, 0.999])
def test_a_truncated_model_is_refused(saved, tmp_path, share):
    content = saved.read_bytes()
    (tmp_path / "cut").write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match="truncated"):
        Tagger.load(tmp_path / "cut")


def test_a_flipped_byte_is_refused_or_changes_nothing(saved, tmp_path):
    content, path = saved.read_bytes(), tmp_path / "flipped"
    expected, failures = Tagger.load(saved).tag(SENTENCES), {}
    # No checksum covers the zip's directory, so try each of its bytes.
    directory = content.index(b"PK\x01\x02")
    for position in [*range(0, directory, 13), *range(directory, len(content))]:
        path.write_bytes(content[:position] + bytes([content[position] ^ 0x04]) + content[position + 1 :])
        try:
            if Tagger.load(path).tag(SENTENCES) != expected:
                failures[position] = "other probabilities"
        except InputError:
            pass
        except Exception as error:
            failures[position] = repr(error)
    assert failures == {}


def test_a_missing_file_is_not_called_damaged(tmp_path):
    with pytest.raises(FileNotFoundError):
        Tagger.load(tmp_path / "absent")


def test_a_newer_version_asks_for_an_upgrade(saved, tmp_path):
    with pytest.raises(InputError, match=f"version {VERSION + 1}.*upgrade"):
        Tagger.load(with_header(saved, tmp_path / "newer", version=VERSION + 1))


@pytest.mark.parametrize(
    "changes",
    [
        {"format": "other"},
        {"tagset": ["D"]},
        {"features": {}},
        {"features": {"paper": []}},
        {"about": {"history": 3}},
    ],
    ids=str,
)
def test_a_header_that_does_not_fit_is_refused(saved, tmp_path, changes):
    with pytest.raises(InputError, match="damaged"):
        Tagger.load(with_header(saved, tmp_path / "model", **changes))


@pytest.mark.parametrize(
    "content",
    [None, npy(np.full((3, 3, 3), np.nan, np.float32)), npy(np.zeros((2, 2, 2), np.float32))],
    ids=["missing", "NaN", "wrong shape"],
)
def test_unusable_weights_are_refused(saved, tmp_path, content):
    with pytest.raises(InputError, match="damaged"):
        Tagger.load(rewritten(saved, tmp_path / "model", {"transition/3.npy": content}))


def test_an_object_array_is_refused_without_unpickling(saved, tmp_path):
    marker = tmp_path / "unpickled"

    class Telltale:
        def __reduce__(self):
            return marker.touch, ()

    changes = {"transition/3.npy": npy(np.array([Telltale()], object))}
    with pytest.raises(InputError, match="not a prgraph model"):
        Tagger.load(rewritten(saved, tmp_path / "model", changes))
    assert not marker.exists()


def edits(arrays, header):
    """Each way in which one array, or one list of names, can fail to fit the rest."""
    for name, array in arrays.items():
        wrong = [
            None,
            array[:-1],
            array[..., :-1],
            array[None],
            array.astype(float),
            np.concatenate([array] * 2),
        ]
        yield from ({name: each if each is None else npy(each)} for each in wrong)
    yield {"spare.npy": npy(np.ones(1, np.float32))}
    tags, words, features = header["tagset"], header["vectors"], header["features"]
    for key, value in [
        ("tagset", [tags[0]] * len(tags)),
        ("tagset", ["", *tags[1:]]),
        ("tagset", "DN"),
        ("punctuation_tag", "absent"),
        ("lexicon", {"a": ["absent"]}),
        ("vectors", [words[0]] * len(words)),
        ("vectors", None),
        ("pretrained", ["a", "a"]),
        ("pretrained", None),
        ("features", {**features, "centre": features["centre"][:1] * len(features["centre"])}),
        ("features", {**features, "ngrams": ["absent", *features["ngrams"][1:]]}),
        ("encoder", "name"),
        ("version", 0),
        ("calibration", {"power": 0.0, "independence": 0.5}),
        ("calibration", {"power": float("nan"), "independence": 0.5}),
        ("calibration", {"power": 0.5, "independence": 1.5}),
        ("calibration", {"power": "1", "independence": 0.5}),
        ("calibration", {"power": 0.5}),
        ("calibration", []),
    ]:
        yield {"header.json": json.dumps(header | {key: value})}


def test_a_model_is_checked_whole(tmp_path):
    tagger = Tagger(vectors={"a": [1, 0], "b": [0, 1]}).fit(SENTENCES, [["D", "N"], ["N", "D"]])
    tagger.save(saved := tmp_path / "model")
    with zipfile.ZipFile(saved) as source:
        header = json.loads(source.read("header.json"))
        arrays = {name: np.load(source.open(name)) for name in source.namelist() if name != "header.json"}
    for changes in edits({name: array for name, array in arrays.items() if array.size}, header):
        with pytest.raises(InputError, match="damaged"):
            Tagger.load(rewritten(saved, tmp_path / "edited", changes))
            pytest.fail(f"accepted {str(changes)[:200]}")


def test_a_huge_declared_shape_is_refused_without_being_allocated(saved, tmp_path):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        stream, {"descr": "<f4", "fortran_order": False, "shape": (10**7,) * 2}
    )
    with pytest.raises(InputError, match="damaged"):
        Tagger.load(rewritten(saved, tmp_path / "model", {"transition/3.npy": stream.getvalue()}))
