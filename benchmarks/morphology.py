"""Training and tagging with `--predict upos,feats,lemma`, beside UDPipe 1 in the same run.

    python benchmarks/morphology.py [MIRROR]

Both learn from a treebank's first 100 sentences, on one thread. Times are CPU seconds, and UDPipe has a
column for each of its settings in config/morphology.yaml. Tagging goes from one CoNLL-U file to another, on
the treebank's second half, with the first as prgraph's raw text.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr
from itertools import accumulate, count, takewhile
from pathlib import Path

import numpy as np
import yaml
from speed_timing import fastest, in_fresh_process, run_python
from ufal import udpipe

from prgraph.api.pipeline import Pipeline
from prgraph.formats import Sentence
from prgraph.splitting.reading import read_sentences
from prgraph.study.datasets.obtain import obtain
from prgraph.study.morphology.peer import trained_udpipe
from prgraph.study.morphology.samples import read_treebank, save_conllu

LANGUAGES = ("af", "el", "tr")
LABELLED, RAW_TOKENS = 100, 50_000
STREAMED_TOKENS = (500_000, 1_000_000)
COLUMNS = ("--predict", "upos,feats,lemma")
CONFIG = Path(__file__).parents[1] / "config" / "morphology.yaml"
PEERS = yaml.safe_load(CONFIG.read_text())["morphology"]["udpipe"]


def command(*arguments: object) -> tuple[float, float]:
    """Its CPU seconds and peak megabytes."""
    _, seconds, peak = run_python("-m", "prgraph", *arguments)
    return seconds, 1000 * peak


def size(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.tokens) for sentence in sentences)


def save_text(sentences: Sequence[Sentence], path: Path) -> None:
    path.write_text("".join(f"{each.text}\n\n" for each in sentences), "utf-8")


def ever_new(sentences: Sequence[Sentence], tokens: int) -> Iterator[Sentence]:
    """Copy after copy, in each of which the words that occur once are spelt in a new way."""
    uses, done = Counter(word for sentence in sentences for word in sentence.tokens), 0
    letters = [letter for letter, _ in Counter("".join(uses)).most_common(20)]
    for copy in count():
        extra = letters[copy // 20 % 20] + letters[copy % 20]
        for each in sentences:
            words = [word[:2] + extra + word[2:] if uses[word] == 1 else word for word in each.tokens]
            if (done := done + len(words)) > tokens:
                return
            yield Sentence(words, [None] * len(words), identifier=str(done))


def prepare(language: str, folder: Path, mirror: str | None) -> tuple[int, int]:
    """The numbers of raw tokens and of new ones."""
    obtain(language, folder / "treebank", mirror)
    treebank = read_treebank(language, folder / "treebank", {}, None)
    rest, half = treebank[LABELLED:], len(treebank) // 2
    sizes = accumulate(len(sentence.tokens) for sentence in rest)
    raw = rest[: sum(1 for _ in takewhile(RAW_TOKENS.__ge__, sizes))]
    new = [Sentence(each.tokens, [None] * len(each.tokens)) for each in treebank[half:]]
    save_conllu(treebank[:LABELLED], folder / "labelled.conllu")
    save_conllu(new, folder / "new.conllu")
    save_text(raw, folder / "raw.txt")
    save_text(treebank[LABELLED:half], folder / "half.txt")
    for tokens in STREAMED_TOKENS if language == "el" else ():
        save_conllu(ever_new(new, tokens), folder / f"{tokens}.conllu")
    return size(raw), size(new)


def peer(folder: Path) -> np.ndarray:
    """UDPipe's seconds to train, and to tag, with each of its settings."""
    times = []
    for name, options in PEERS.items():
        with (folder / "udpipe.log").open("w") as log, redirect_stderr(log):
            start = time.process_time()
            model = trained_udpipe(folder / "labelled.conllu", name, {"tagger": options})
            middle = time.process_time()
        tagger = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        (folder / "peer.conllu").write_text(
            tagger.process((folder / "new.conllu").read_text("utf-8")), "utf-8"
        )
        times.append((middle - start, time.process_time() - middle))
    return np.transpose(times)


def tagging(folder: Path) -> float:
    """Seconds for a model that has just been opened, and so remembers no word."""
    fresh = [Pipeline.load(folder / "model") for _ in range(2)]
    new, out = folder / "new.conllu", folder / "ours.conllu"
    return fastest(lambda: save_conllu(fresh.pop().annotate(read_sentences(new)), out), len(fresh))


def row(language: str, work: str, ours: float, theirs: np.ndarray) -> None:
    cells = (f"{seconds:.2f} s: **{seconds / ours:.1f}**" for seconds in theirs)
    print(f"| {language} | {work} | {ours:.2f} s |", " | ".join(cells), "|", flush=True)


def compare(language: str, folder: Path, mirror: str | None) -> None:
    raw, new = in_fresh_process(prepare, language, folder, mirror)
    train = "train", folder / "labelled.conllu", "-o", folder / "model"
    command(*train, *COLUMNS, "--unlabelled", folder / "half.txt", "--tokenize")  # Also compiles the kernels.
    (to_train, to_tag), ours = in_fresh_process(peer, folder), in_fresh_process(tagging, folder)
    row(language, f"Tagging {new:,} words, with the model open", ours, to_tag)
    tag = "tag", folder / "model"
    row(language, "The same, as a whole command", command(*tag, folder / "new.conllu")[0], to_tag)
    for tokens in STREAMED_TOKENS if language == "el" else ():
        seconds, peak = command(*tag, folder / f"{tokens}.conllu")
        work = f"A command on {tokens:,} words, in {peak:.0f} MB; UDPipe at its rate above"
        row(language, work, seconds, to_tag * tokens / new)
    row(language, "Training with no raw text, as a whole command", command(*train, *COLUMNS)[0], to_train)
    train += "--unlabelled", folder / "raw.txt", "--tokenize"
    whole, tags = command(*train, *COLUMNS)[0], command(*train)[0]
    row(language, f"The same with {raw:,} raw words", whole, to_train)
    row(language, "Of which FEATS and lemmas", whole - tags, to_train)


def main(mirror: str | None = None) -> None:
    print("| Treebank | Work | prgraph |", *(f"{name}: our speed over its |" for name in PEERS))
    print("|---|---|--:|" + "--:|" * len(PEERS))
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as folder:
            compare(language, Path(folder), mirror)


if __name__ == "__main__":
    main(*sys.argv[1:])
