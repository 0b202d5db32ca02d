"""The labelling loop on languages that it was not tuned on: worth, speed, honesty, and the slips it finds.

    python benchmarks/labelling.py [--mirror FOLDER] [--slips]

A simulated user gives 1,000 answers, 25 at a time. Its peer is the default tagger, fitted to 4,000 tokens of
whole random sentences in the same text. Times are CPU seconds on one thread; the rest is in percent.
"""

import time
from pathlib import Path

import click
import numpy as np
from calibration import LANGUAGES, calibration_error, measure, read_corpus

from prgraph import Corpus, Tagger
from prgraph.labelling.labeller import Labeller
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.samples import Split

ANSWERS, BATCH, PEER_TOKENS = 1000, 25, 4000
CHECKED_SENTENCES, EARLY_ANSWERS, SLIP_SHARE, DRAWS, FIRST = 100, 300, 0.03, 5, 10


def label(text: Corpus, seed: int, answers: int = ANSWERS) -> tuple[Labeller, list[float]]:
    """The labeller after all its answers, and the time of each round from the second on."""
    labeller, gold, seconds = Labeller(text.sentences(), text.tagset, seed=seed), text.tag_names(), []
    questions = labeller.suggest(BATCH)
    for _ in range(answers // BATCH):
        start = time.process_time()
        for sentence, token, *_ in questions:
            labeller.answer(sentence, token, gold[sentence][token])
        questions = labeller.suggest(BATCH)
        seconds.append(time.process_time() - start)
    return labeller, seconds[1:]


def honesty(labeller: Labeller, text: Corpus) -> dict[str, str]:
    estimate, tagged = labeller.estimate(), labeller.predictions()
    is_machine = Corpus.from_sentences(text.sentences(), labeller.labels).tags < 0
    hits = [np.array(each.tags) == gold for each, gold in zip(tagged, text.tag_names(), strict=True)]
    right = np.concatenate(hits)[is_machine]
    tokens = calibration_error(np.concatenate([each.confidences for each in tagged])[is_machine], right)
    sentences = calibration_error(
        np.array([each.confidence for each in tagged]), np.array(list(map(all, hits)))
    )
    return {
        "Accuracy of `predictions()`": f"{100 * right.mean():.1f}",
        "`estimate()`": "{:.1f} ({:.1f} to {:.1f})".format(*100 * np.array(estimate)),
        "ECE of `predictions()`: tokens / sentences": f"{100 * tokens:.1f} / {100 * sentences:.1f}",
    }


def slips_found(labeller: Labeller, text: Corpus, seed: int) -> tuple[int, np.ndarray]:
    """How many right answers are listed. Then, with slips: their share of the first ten, and the share found.

    A slip is any other tag, on any answer.
    """
    random, gold, counts = np.random.RandomState(seed), text.tag_names(), np.zeros(4)
    rows = enumerate(labeller.labels)
    answered = [(number, token) for number, row in rows for token, tag in enumerate(row or ()) if tag]
    false_alarms = len(labeller.suspects(len(answered)))
    for _ in range(DRAWS):
        slips = [
            answered[each] for each in random.permutation(len(answered))[: round(SLIP_SHARE * len(answered))]
        ]
        for sentence, token in slips:
            labeller.answer(
                sentence, token, random.choice([tag for tag in text.tagset if tag != gold[sentence][token]])
            )
        is_slip = [each[:2] in slips for each in labeller.suspects(len(answered))]
        counts += sum(is_slip[:FIRST]), len(is_slip[:FIRST]), sum(is_slip), len(slips)
        for sentence, token in slips:
            labeller.answer(sentence, token, gold[sentence][token])
    return false_alarms, 100 * counts[::2] / np.maximum(counts[1::2], 1)


def slip_figures(text: Corpus, seed: int) -> dict[str, str]:
    whole = text.keep_tags(np.random.RandomState(seed).permutation(len(text))[:CHECKED_SENTENCES])
    labellers = {
        f"{EARLY_ANSWERS} answers": label(text, seed, EARLY_ANSWERS)[0],
        f"{CHECKED_SENTENCES} sentences": Labeller(
            text.sentences(), text.tagset, whole.tag_names(), seed=seed
        ),
    }
    rows = {}
    for name, labeller in labellers.items():
        false_alarms, (right, found) = slips_found(labeller, text, seed)
        rows[f"{name}, all right: how many are listed"] = str(false_alarms)
        rows[f"With {SLIP_SHARE:.0%} of {name} wrong: slips among the first ten / slips listed"] = (
            f"{right:.0f} / {found:.0f}"
        )
    return rows


def figures(gold: Corpus, tokens: int, seed: int, only_slips: bool) -> dict[str, str]:
    split = Split(gold, seed)
    text = gold.select(split.training("inductive", round(tokens / gold.lengths.mean())))
    if only_slips:
        return slip_figures(text, seed)
    new, (labeller, seconds) = gold.select(split.held_out()), label(text, seed)
    accuracy, _, token_error, _, _, sentence_error = 100 * np.array(measure(labeller.tagger(), new))
    order = np.random.RandomState(seed).permutation(len(text))
    whole = text.keep_tags(order[: np.searchsorted(np.cumsum(text.lengths[order]), PEER_TOKENS) + 1])
    start = time.process_time()
    peer = Tagger(seed=seed).fit(whole.sentences(), whole.tag_names())
    peer_seconds = time.process_time() - start
    return {
        "Tokens of text": f"{len(text.tokens):,}",
        f"Error on new text: {ANSWERS:,} answers": f"{100 - accuracy:.1f}",
        f"The peer: {PEER_TOKENS:,} tokens of random sentences": f"{100 - 100 * measure(peer, new)[0]:.1f}",
        "Seconds a round: median / longest": f"{np.median(seconds):.2f} / {max(seconds):.1f}",
        "Rounds in the time of the peer's fit": f"{peer_seconds / np.median(seconds):.0f}",
        **honesty(labeller, text),
        "ECE of `tagger()` on new text": f"{token_error:.1f} / {sentence_error:.1f}",
    }


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--mirror", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", "languages", type=click.Choice(list(DATASETS)), multiple=True, default=LANGUAGES)
@click.option("--tokens", type=click.IntRange(2 * PEER_TOKENS), default=50_000, help="About the most text.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--slips", is_flag=True, help="Measure the list of slips instead.")
def main(mirror: Path | None, languages: list[str], tokens: int, seed: int, slips: bool) -> None:
    columns = [figures(read_corpus(name, mirror), tokens, seed, slips) for name in languages]
    click.echo("| | " + " | ".join(DATASETS[name].title for name in languages) + " |")
    click.echo("|---|" + "--:|" * len(languages))
    for row in columns[0]:
        click.echo(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")


if __name__ == "__main__":
    main()
