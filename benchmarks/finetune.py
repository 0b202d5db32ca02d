"""`joint_encoder` against fine-tuning the whole encoder on the same labelled sentences.

    python benchmarks/finetune.py [--mirror FOLDER]

The recipe is fixed, and the model after the last epoch is the one scored. Errors are in percent, on the
tokens of all other sentences. Times are CPU seconds on one thread, to train and to tag those sentences.
"""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from calibration import read_corpus
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

from prgraph import Corpus, Tagger
from prgraph.base.settings import DEFAULT_ENCODER
from prgraph.data.corpus import NO_TAG
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.samples import Split

EPOCHS = 20
BATCH = 8
LEARNING_RATE = 5e-5
WEIGHT_DECAY = 0.01
WARM_UP_SHARE = 0.1
SENTENCES_PER_TRAINING_PASS = 4
SUBWORDS_PER_TAGGING_PASS = 1024

# Subword ids, the position of each word's first subword, and the words' places in the corpus.
Piece = tuple[list[int], list[int], list[int]]


def finetuned_tags(visible: Corpus, model_name: str, seed: int = 0) -> np.ndarray:
    torch.manual_seed(seed)
    tokenizer = AutoTokenizer.from_pretrained(model_name, add_prefix_space=True)
    model = AutoModelForTokenClassification.from_pretrained(model_name, num_labels=len(visible.tagset))
    labelled = visible.tagged_sentences
    others = np.setdiff1d(np.arange(len(visible)), labelled)
    _train(model, _pieces(visible, labelled, tokenizer), visible.tags, EPOCHS, np.random.default_rng(seed))
    return np.array(visible.tagset)[_tag(model, _pieces(visible, others, tokenizer), len(visible.tokens))]


def joint_encoder_tags(visible: Corpus, model_name: str) -> np.ndarray:
    tagger = Tagger("joint_encoder", encoder=model_name).fit(visible.sentences(), visible.tag_names())
    return np.concatenate(tagger.transduction_)


def _pieces(corpus: Corpus, indices: np.ndarray, tokenizer: Any) -> list[Piece]:
    """One piece per sentence, or several where it does not fit in the encoder's window."""
    room = min(tokenizer.model_max_length, 512) - 2
    spelling = tokenizer(list(corpus.words), add_special_tokens=False)["input_ids"]
    pieces: list[Piece] = []
    for sentence in indices:
        own: list[Piece] = []
        for token in range(corpus.offsets[sentence], corpus.offsets[sentence + 1]):
            subwords = spelling[corpus.tokens[token]][:room] or [tokenizer.unk_token_id]
            if not own or len(own[-1][0]) - 1 + len(subwords) > room:
                own.append(([tokenizer.cls_token_id], [], []))
            ids, firsts, tokens = own[-1]
            firsts.append(len(ids))
            tokens.append(token)
            ids.extend(subwords)
        pieces += [([*ids, tokenizer.sep_token_id], firsts, tokens) for ids, firsts, tokens in own]
    return pieces


def _word_logits(model: Any, pieces: Sequence[Piece]) -> tuple[torch.Tensor, list[int]]:
    """The scores at each word's first subword, and the words' places in the corpus."""
    padding = model.config.pad_token_id
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(piece[0]) for piece in pieces], True, padding)
    logits = model(input_ids=ids, attention_mask=ids != padding).logits
    words = torch.cat([row[piece[1]] for row, piece in zip(logits, pieces, strict=True)])
    return words, [token for piece in pieces for token in piece[2]]


def _train(model: Any, pieces: list[Piece], tags: np.ndarray, epochs: int, rng: np.random.Generator) -> None:
    # Embeddings of unseen subwords get no gradient, yet would be two thirds of the optimiser's work.
    # Training the others alone gives the same model, since embeddings have no weight decay.
    # The lowest ids stay too, so that padding keeps its id.
    whole = model.get_input_embeddings()
    used = sorted({*range(model.config.pad_token_id + 1), *(i for piece in pieces for i in piece[0])})
    part = torch.nn.Embedding.from_pretrained(whole.weight.data[used], False, whole.padding_idx)
    model.set_input_embeddings(part)
    row = {subword: number for number, subword in enumerate(used)}
    pieces = [([row[subword] for subword in ids], firsts, tokens) for ids, firsts, tokens in pieces]

    decayed = [p for p in model.parameters() if p.ndim > 1 and p is not part.weight]
    plain = [p for p in model.parameters() if p.ndim == 1 or p is part.weight]
    groups = [{"params": decayed, "weight_decay": WEIGHT_DECAY}, {"params": plain, "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, lr=LEARNING_RATE, fused=True)
    steps = epochs * math.ceil(len(pieces) / BATCH)
    schedule = get_linear_schedule_with_warmup(optimiser, round(WARM_UP_SHARE * steps), steps)
    model.train()
    for _ in range(epochs):
        order = rng.permutation(len(pieces))
        for first in range(0, len(order), BATCH):
            batch = sorted((pieces[i] for i in order[first : first + BATCH]), key=lambda p: len(p[0]))
            words = sum(len(piece[2]) for piece in batch)
            # The short and the long half of a batch pass separately: the same gradient with less padding.
            for half in range(0, len(batch), SENTENCES_PER_TRAINING_PASS):
                logits, tokens = _word_logits(model, batch[half : half + SENTENCES_PER_TRAINING_PASS])
                gold = torch.from_numpy(tags[tokens]).long()
                (torch.nn.functional.cross_entropy(logits, gold, reduction="sum") / words).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad(set_to_none=False)

    whole.weight.data[used] = part.weight.data
    model.set_input_embeddings(whole)


def _tag(model: Any, pieces: list[Piece], size: int) -> np.ndarray:
    pieces = sorted(pieces, key=lambda piece: -len(piece[0]))
    predicted = np.zeros(size, np.int64)
    model.eval()
    first = 0
    with torch.inference_mode():
        while first < len(pieces):
            count = SUBWORDS_PER_TAGGING_PASS // len(pieces[first][0])
            logits, tokens = _word_logits(model, pieces[first : first + count])
            predicted[tokens] = logits.argmax(-1).numpy()
            first += count
    return predicted


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--mirror", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--language", "languages", type=click.Choice(list(DATASETS)), multiple=True, default=["sl", "yor", "da"]
)
@click.option("--model", default=DEFAULT_ENCODER, help="A model's name or folder.")
@click.option("--sentences", default=2000, help="Keep this many sentences from each corpus's start.")
@click.option("--labelled", default=100, help="Train on this many of them.")
def main(mirror: Path | None, languages: list[str], model: str, sentences: int, labelled: int) -> None:
    torch.set_num_threads(1)
    # Subnormal floats would slow the baseline for no reason of its own.
    torch.set_flush_denormal(True)
    corpora = {language: read_corpus(language, mirror) for language in languages}
    click.echo("| Corpus | Tokens | `joint_encoder` error | Seconds | Fine-tuned error | Seconds |")
    click.echo("|---|--:|--:|--:|--:|--:|")
    for language, whole in corpora.items():
        gold = whole.select(np.arange(min(sentences, len(whole))))
        visible = gold.keep_tags(Split(gold, seed=0).sample(labelled, 0))
        cells = [DATASETS[language].title, f"{len(gold.tokens):,}"]
        for method in joint_encoder_tags, finetuned_tags:
            start = time.process_time()
            wrong = method(visible, model) != np.array(gold.tagset)[gold.tags]
            cells += [
                f"{100 * wrong[visible.tags == NO_TAG].mean():.2f}",
                f"{time.process_time() - start:.0f}",
            ]
        click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
