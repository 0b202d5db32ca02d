"""Obtaining and reading corpora, on tiny invented files and a loopback server."""

import hashlib
import re
import socket
import subprocess
import sys
import threading
import zipfile
from collections import defaultdict
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from prgraph.base.errors import InputError
from prgraph.study.datasets import tag_maps
from prgraph.study.datasets.catalogue import DATASETS, Generated, Packaged, Published
from prgraph.study.datasets.obtain import checksum, obtain
from prgraph.study.datasets.own import read_files
from prgraph.study.datasets.readers import read_dataset, read_penn


def conllu(*rows):
    return "".join(f"{i}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n" for i, word, upos, xpos in rows) + "\n"


PENN = """
( (S (NP-SBJ (-NONE- *) )
    (VP (VB Feed) (NP (NNS owls) (-LRB- -LRB-) ))
    (. !) ))
((FRAG (UH Oh) ))
"""
FLORESTA = """#1 CP1-1 Pão (bom),
(UTT+np (H+n Pão)
        (N<+adj bom)
        (,))

#2 CP1-2 Fim
(UTT+n Fim

#3 CP1-3 «Vem
(STA+fcl («) (P+v-fin Vem))
"""
ALPINO = """<?xml version="1.0" encoding="ISO-8859-1"?>
<alpino><alpino_ds><node begin="0" cat="top">
<node begin="10" pos="punct" word="."/><node begin="2" pos="noun" word="cafés"/>
<node begin="1" index="1"/><node begin="0" pos="prep" word="In"/>
</node></alpino_ds></alpino>"""
MULTEXT = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p><s>
<w ana="#Ncfsn">Žaba</w> <w ana="#Q">ne</w> <w ana="#Vmpr3s">spi</w> <c>.</c>
</s></p></body></text></TEI>"""
CONLLU = "# text = invented\n" + conllu(
    (1, "Bo", "PROPN", "N"), ("2-3", "eri", "_", "_"), (2, "er", "AUX", "V"), (3, "i", "ADP", "P")
)
CONLLX = conllu(("o1", "Ciao", "X", "I"), (2, "#", ".", "F")) + conllu((1, "Va", "VERB", "V"))
FILES = {"b.txt": b"Bo PROPN\n", "a.txt": b"ja INTJ\n"}


def shown(corpus):
    pairs = zip(corpus.sentences(), corpus.tag_names(), strict=True)
    return " | ".join(" ".join(map("/".join, zip(*pair, strict=True))) for pair in pairs)


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("set/README", "not wanted")
        for name, content in files.items():
            archive.writestr(f"set/part/{name}", content)
    return path


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def one_file(monkeypatch, folder, language, text, encoding="utf-8"):
    monkeypatch.setitem(DATASETS, language, replace(DATASETS[language], files=("only",)))
    return write(folder, {"only": text.encode(encoding)})


@pytest.mark.parametrize(
    ("language", "text", "encoding", "expected"),
    [
        ("en", PENN, "ascii", "Feed/VERB owls/NOUN -LRB-/. !/. | Oh/X"),
        ("pt", FLORESTA, "latin-1", "Pão/NOUN bom/ADJ ,/. | «/. Vem/VERB"),
        ("nl", ALPINO, "latin-1", "In/ADP cafés/NOUN ./."),
        ("sl", MULTEXT, "utf-8", "Žaba/NOUN ne/PRT spi/VERB ./."),
        ("it", CONLLX, "utf-8", "Ciao/X #/. | Va/VERB"),
        ("da", CONLLU, "utf-8", "Bo/NOUN er/VERB i/ADP"),
        ("af", CONLLU, "utf-8", "Bo/PROPN er/AUX i/ADP"),
        ("yor", "Adé PROPN\n# SYM\n\nWá VERB\n! PUNCT\n", "utf-8", "Adé/PROPN #/SYM | Wá/VERB !/PUNCT"),
    ],
)
def test_each_format_gives_words_and_tags(monkeypatch, tmp_path, language, text, encoding, expected):
    assert (
        shown(read_dataset(language, one_file(monkeypatch, tmp_path, language, text, encoding))) == expected
    )


def test_penn_keeps_its_own_tags(monkeypatch, tmp_path):
    corpus = read_penn(one_file(monkeypatch, tmp_path, "en", PENN))
    assert shown(corpus) == "Feed/VB owls/NNS -LRB-/-LRB- !/. | Oh/UH"


def test_files_are_read_in_the_catalogue_order(tmp_path):
    write(tmp_path, {f"{split}.txt": f"{split} X\n".encode() for split in ("dev", "test", "train")})
    assert shown(read_dataset("swa", tmp_path)) == "train/X | dev/X | test/X"


def test_damaged_and_missing_files_are_input_errors(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_dataset("nl", tmp_path)
    with pytest.raises(InputError, match="damaged"):
        read_dataset("nl", one_file(monkeypatch, tmp_path, "nl", ALPINO[:-20]))


@pytest.mark.parametrize("name", ["UPOS", "PENN", "FLORESTA", "ALPINO", "MULTEXT"])
def test_tag_maps_give_only_universal_tags(name):
    assert set(getattr(tag_maps, name).values()) <= set(tag_maps.UNIVERSAL_TAGS)


@pytest.mark.parametrize(
    ("column", "universal", "expected"),
    [
        ("upos", False, "?/PUNCT | Bo/PROPN er/AUX i/ADP"),
        ("upos", True, "?/. | Bo/NOUN er/VERB i/ADP"),
        ("xpos", False, "?/F | Bo/N er/V i/P"),
    ],
)
def test_user_corpus(tmp_path, column, universal, expected):
    write(tmp_path, {"z": conllu((1, "?", "PUNCT", "F")).encode(), "a": CONLLU.encode()})
    assert (
        shown(read_files({"column": column, "universal": universal}, [tmp_path / "z", tmp_path / "a"]))
        == expected
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu((1, "ja", "_", "I")), "line 1: 'ja' has no tag"),
        (conllu((1, "ja", "YES", "I")), "'YES' has no universal counterpart"),
        ("", "no sentences"),
    ],
)
def test_unusable_user_corpus(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_files({"universal": True}, [write(tmp_path, {"mine": text.encode()}) / "mine"])


@pytest.fixture
def site(monkeypatch, tmp_path):
    """The corpora `plain` and `zipped`, served from loopback, on a machine with no nltk_data."""
    pages = {f"/{name}": body for name, body in FILES.items()}
    pages["/set.zip"] = write_zip(tmp_path / "served.zip", FILES).read_bytes()
    state = SimpleNamespace(pages=pages, asked=[], withheld=0, faults=[], pauses=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            if state.faults:
                # A fault is a status, or None to hang up.
                return (fault := state.faults.pop(0)) and self.send_error(fault)
            if self.path not in pages:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(pages[self.path]) + state.withheld))
            self.end_headers()
            self.wfile.write(pages[self.path])

    monkeypatch.setattr("prgraph.study.datasets.obtain.time", SimpleNamespace(sleep=state.pauses.append))
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "prefix"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        origins = {"plain": Published(url, "sub"), "zipped": Packaged(f"{url}/set.zip", "set/part")}
        for name, origin in origins.items():
            files = {"files": tuple(FILES), "sha256": checksum(write(tmp_path / "good", FILES))}
            monkeypatch.setitem(DATASETS, name, replace(DATASETS["swa"], origin=origin, **files))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield state
        server.shutdown()
        thread.join()


def assert_refused(language, tmp_path, message, mirror=None):
    with pytest.raises(InputError, match=message) as caught:
        obtain(language, tmp_path / "out" / "raw", mirror)
    assert "\n" not in str(caught.value)
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.parametrize(("language", "asked"), [("plain", ["/b.txt", "/a.txt"]), ("zipped", ["/set.zip"])])
def test_downloads_only_what_is_needed_and_only_once(site, tmp_path, language, asked):
    for _ in range(2):
        obtain(language, tmp_path / "out" / "raw", None)
    assert content(tmp_path / "out" / "raw") == FILES
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["raw"]
    assert site.asked == asked


@pytest.mark.parametrize(("language", "place"), [("plain", "sub"), ("zipped", "nltk_data/corpora/set/part")])
def test_a_mirror_comes_first(site, tmp_path, language, place):
    write(tmp_path / "mirror" / place, FILES)
    write(tmp_path / "home/nltk_data/corpora/set/part", dict.fromkeys(FILES, b"changed"))
    obtain(language, tmp_path / "raw", str(tmp_path / "mirror"))
    assert (content(tmp_path / "raw"), site.asked) == (FILES, [])


def test_a_mirror_without_the_files_falls_back_to_the_download(site, tmp_path):
    write(tmp_path / "mirror/sub", {"a.txt": FILES["a.txt"]})
    obtain("plain", tmp_path / "raw", str(tmp_path / "mirror"))
    assert content(tmp_path / "raw") == FILES


@pytest.mark.parametrize("root", ["named", "prefix/lib/nltk_data", "home/nltk_data"])
@pytest.mark.parametrize("unpacked", [True, False])
def test_installed_nltk_data_is_used(site, monkeypatch, tmp_path, root, unpacked):
    monkeypatch.setenv("NLTK_DATA", f"{tmp_path / 'absent'}:{tmp_path / 'named'}")
    if unpacked:
        write(tmp_path / root / "corpora/set/part", FILES)
    else:
        write_zip(tmp_path / root / "corpora/set.zip", FILES)
    obtain("zipped", tmp_path / "raw", None)
    assert (content(tmp_path / "raw"), site.asked) == (FILES, [])


def test_changed_files_are_refused_wherever_they_come_from(site, tmp_path):
    changed = FILES | {"a.txt": b"ja NOUN\n"}
    write(tmp_path / "mirror/sub", changed)
    assert_refused("plain", tmp_path, "mirror/sub has the wrong SHA-256", str(tmp_path / "mirror"))
    site.pages["/a.txt"] = changed["a.txt"]
    assert_refused("plain", tmp_path, "127.0.0.1.* has the wrong SHA-256")
    write(tmp_path / "home/nltk_data/corpora/set/part", changed)
    assert_refused("zipped", tmp_path, "set/part has the wrong SHA-256")


def test_failed_downloads_leave_nothing(site, tmp_path):
    del site.pages["/a.txt"]
    assert_refused("plain", tmp_path, r"Not Found.*set `mirror` to a folder that holds sub/a\.txt")
    site.pages["/set.zip"] = b"<html>Sign in</html>"
    assert_refused("zipped", tmp_path, "damaged")
    site.withheld = 5
    assert_refused("zipped", tmp_path, "IncompleteRead.*install nltk_data")


def test_a_download_outlasts_passing_faults(site, tmp_path):
    site.faults += [503, None, 429]
    obtain("zipped", tmp_path / "raw", None)
    assert (content(tmp_path / "raw"), site.pauses) == (FILES, [1, 2, 4])


@pytest.mark.parametrize(("status", "reason", "attempts"), [(503, "Unavailable", 4), (403, "Forbidden", 1)])
def test_a_download_is_given_up(site, tmp_path, status, reason, attempts):
    site.faults += [status] * 10
    assert_refused("zipped", tmp_path, reason)
    assert len(site.asked) == attempts


def test_no_network_names_the_remedy(site, monkeypatch, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        origin = Published(f"http://127.0.0.1:{deaf.getsockname()[1]}", "sub")
        monkeypatch.setitem(DATASETS, "plain", replace(DATASETS["plain"], origin=origin))
        assert_refused("plain", tmp_path, "check the network, or set `mirror`")


def test_a_folder_with_other_content_is_left_alone(tmp_path):
    with pytest.raises(InputError, match="something other"):
        obtain("toy", write(tmp_path / "mine", FILES), None)
    assert content(tmp_path / "mine") == FILES


def test_an_unknown_corpus_lists_the_choices(tmp_path):
    with pytest.raises(InputError, match="'klingon'; choose from en, de"):
        obtain("klingon", tmp_path / "raw", None)


def test_checksum_is_that_of_a_sha256sum_listing_without_hidden_files(tmp_path):
    write(tmp_path, FILES | {".snakemake_timestamp": b""})
    listing = "".join(f"{hashlib.sha256(FILES[name]).hexdigest()}  {name}\n" for name in sorted(FILES))
    assert checksum(tmp_path) == hashlib.sha256(listing.encode()).hexdigest()


@pytest.mark.parametrize("language", ["toy", "toy2"])
def test_toy_corpora_are_repeatable_ambiguous_and_long_tailed(tmp_path, language):
    for folder in (tmp_path / "again", tmp_path / "raw", tmp_path / "raw"):
        obtain(language, folder, None)
    assert checksum(tmp_path / "raw") == checksum(tmp_path / "again")
    corpus = read_dataset(language, tmp_path / "raw")
    assert (len(corpus), len(corpus.tokens)) == (DATASETS[language].sentences, DATASETS[language].tokens)
    assert "." in corpus.tagset and set(corpus.tagset) <= set(tag_maps.UNIVERSAL_TAGS)
    uses = defaultdict(list)
    for word, tag in zip(corpus.tokens, corpus.tags, strict=True):
        uses[word].append(tag)
    assert sum(len(set(tags)) > 1 for tags in uses.values()) >= 8
    assert sum(len(tags) == 1 for tags in uses.values()) > len(uses) / 3


def test_every_public_corpus_is_pinned_and_documented():
    page = (Path(__file__).parents[2] / "docs" / "corpora.md").read_text("utf-8")
    for code, entry in DATASETS.items():
        assert f"| `{code}` | {entry.title} | {entry.sentences:,} | {entry.tokens:,} |" in page
        if not isinstance(entry.origin, Generated):
            assert re.fullmatch("[0-9a-f]{64}", entry.sha256)


def test_the_catalogue_imports_nothing_heavy():
    code = "import sys, prgraph.study.datasets.catalogue; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
