"""A frozen transformer's states, one vector per word. Only this module uses torch and transformers."""

import hashlib
import importlib.util
import json
import logging
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from prgraph.base.errors import InputError, NumericalError
from prgraph.base.progress import report
from prgraph.base.settings import DEFAULT_ENCODER
from prgraph.numeric.parallel import thread_count

_MAX_WINDOW = 512
# Padded subwords per batch. Fixed, so that the batches do not depend on the number of threads.
_BATCH_SUBWORDS = {"cpu": 512, "cuda": 16_384}


class Revision(NamedTuple):
    sha256: str
    """Of the weights and the subwords, so that it also tells folders apart."""
    commit: str | None
    """On the hub."""


@dataclass(frozen=True)
class _Encoder:
    tokenizer: Any
    model: Any
    layers: range
    # The special tokens around a text, and how many subwords fit between them.
    opening: list[int]
    closing: list[int]
    room: int
    revision: Revision


class _Window(NamedTuple):
    """The encoder reads subwords `start:stop` of the text, and the states of `first:last` are kept."""

    start: int
    stop: int
    first: int
    last: int


def encode(sentences: Sequence[Sequence[str]], name: str) -> np.ndarray:
    """The sum of the middle layers, averaged over each word's subwords: float32, tokens x hidden.

    `name` is a model's name on the Hugging Face hub, or a folder. Threads do not change the result.
    """
    encoder = _load(name)
    spellings = _spell(list(chain.from_iterable(sentences)), encoder.tokenizer)
    sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
    subwords = np.fromiter(chain.from_iterable(spellings), np.int64)
    word_of_subword = np.repeat(np.arange(len(sizes)), sizes)
    edges = np.cumsum([0, *sizes])[np.cumsum([0, *map(len, sentences)])].tolist()
    windows = [window for span in pairwise(edges) for window in _windows(*span, encoder.room)]
    device = encoder.model.device.type
    batches = list(_batches(windows, _BATCH_SUBWORDS[device]))

    states = np.zeros((len(sizes), encoder.model.config.hidden_size), np.float32)
    with _quiet(), _workers(thread_count() if device == "cpu" else 1) as pool:
        results = pool.map(lambda batch: _run(encoder, subwords, batch), batches)
        for done, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
            for window, kept in zip(batch, result, strict=True):
                words, firsts = np.unique(word_of_subword[window.first : window.last], return_index=True)
                states[words] += np.add.reduceat(kept, firsts)
            report("encoding", done, len(batches))
    states /= sizes[:, None].astype(np.float32)
    if not np.isfinite(states).all():
        raise NumericalError(f"the encoder {name!r} gave states that are not finite; check its weights")
    return states


def revision_of(name: str) -> Revision:
    return _load(name).revision


def middle_layers(depth: int) -> range:
    """The middle third of the layers. Layer 0 is the embeddings.

    >>> list(middle_layers(12))
    [4, 5, 6, 7, 8]
    """
    return range(max(1, round(depth / 3)), max(1, round(2 * depth / 3)) + 1)


def _spell(words: list[str], tokenizer: Any) -> list[list[int]]:
    """Each word's subwords. A word that the tokenizer discards, such as a soft hyphen, is unknown."""
    forms = list(dict.fromkeys(words))
    if not forms:
        return []
    ids = tokenizer(
        [[form] for form in forms],
        is_split_into_words=True,
        add_special_tokens=False,
        split_special_tokens=True,
        verbose=False,
    )["input_ids"]
    spelling = {form: own or [tokenizer.unk_token_id or 0] for form, own in zip(forms, ids, strict=True)}
    return [spelling[word] for word in words]


def _windows(start: int, stop: int, room: int) -> Iterator[_Window]:
    """Cover a sentence. Each subword is kept once, with a quarter window of context on either side."""
    margin = room // 4
    first = start
    while first < stop:
        left = max(start, min(first - margin, stop - room))
        right = min(stop, left + room)
        last = stop if right == stop else right - margin
        yield _Window(left, right, first, last)
        first = last


def _batches(windows: list[_Window], subwords: int) -> Iterator[list[_Window]]:
    """Windows of similar length go together, so that little is padding."""
    windows = sorted(windows, key=lambda window: window.start - window.stop)
    first = 0
    while first < len(windows):
        count = max(1, subwords // (windows[first].stop - windows[first].start))
        yield windows[first : first + count]
        first += count


def _run(encoder: _Encoder, subwords: np.ndarray, batch: list[_Window]) -> list[np.ndarray]:
    """For each window, the states of the subwords that it keeps."""
    import torch

    rows = [[*encoder.opening, *subwords[w.start : w.stop].tolist(), *encoder.closing] for w in batch]
    width, padding = max(map(len, rows)), encoder.tokenizer.pad_token_id or 0
    device = encoder.model.device
    ids = torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=device)
    mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows], device=device)
    with torch.inference_mode():
        hidden = encoder.model(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        summed = torch.stack([hidden[layer] for layer in encoder.layers]).sum(0).cpu().numpy()
    summed = summed[:, len(encoder.opening) :]
    return [row[w.first - w.start : w.last - w.start] for row, w in zip(summed, batch, strict=True)]


@contextmanager
def _workers(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that each run whole batches alone: splitting one product would change its rounding."""
    import torch

    before = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(before)


@lru_cache(maxsize=1)
def _load(name: str) -> _Encoder:
    config, tokenizer = check_encoder(name)
    import torch
    import transformers

    layers = middle_layers(config.num_hidden_layers)
    with _loading(name):
        model, loaded = transformers.AutoModel.from_pretrained(name, config=config, output_loading_info=True)
    if missing := sorted(key for key in loaded["missing_keys"] if "pooler" not in key):
        raise InputError(f"the encoder {name!r} has no weights for {missing[0]}; give a complete model")
    revision = Revision(_digest(model.float(), tokenizer), getattr(config, "_commit_hash", None))
    model.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    probe = tokenizer([["a"]], is_split_into_words=True)
    ids, inside = probe["input_ids"][0], [i for i, word in enumerate(probe.word_ids()) if word is not None]
    opening, closing = ids[: inside[0]], ids[inside[-1] + 1 :]
    # RoBERTa and its kin reserve two of their positions.
    positions = getattr(config, "max_position_embeddings", _MAX_WINDOW + 2) - 2
    room = min(_MAX_WINDOW, tokenizer.model_max_length, positions) - len(opening) - len(closing)
    encoder = _Encoder(tokenizer, model, layers, opening, closing, room, revision)
    with _quiet():
        _drop_unused_layers(encoder, np.array([ids[inside[0]]] * 3))
    return encoder


def _digest(model: Any, tokenizer: Any) -> str:
    """It leaves out the weights' names and order, which releases of transformers change."""
    # The pooler is unused, and random in a model that was saved without one.
    weights = (each for name, each in model.named_parameters() if "pooler" not in name)
    parts = sorted(hashlib.sha256(each.detach().contiguous().numpy()).hexdigest() for each in weights)
    subwords = sorted(tokenizer.get_vocab().items())
    return hashlib.sha256(json.dumps([parts, subwords]).encode()).hexdigest()


def _drop_unused_layers(encoder: _Encoder, probe: np.ndarray) -> None:
    """As far as the states stay the same: some models normalise their last layer, or need every one."""
    import torch

    def states() -> np.ndarray:
        return _run(encoder, probe, [_Window(0, len(probe), 0, len(probe))])[0]

    depth, expected = encoder.model.config.num_hidden_layers, states()
    stacks = [m for m in encoder.model.modules() if isinstance(m, torch.nn.ModuleList) and len(m) == depth]
    for kept in range(encoder.layers[-1], depth) if len(stacks) == 1 else ():
        dropped = list(stacks[0][kept:])
        del stacks[0][kept:]
        with suppress(LookupError, AssertionError, ValueError):
            if np.allclose(states(), expected, atol=1e-5):
                return
        stacks[0].extend(dropped)


def check_encoder(name: str) -> tuple[Any, Any]:
    """The model's configuration and tokenizer, without its weights. InputError if anything is missing."""
    for package in ("torch", "transformers"):
        if importlib.util.find_spec(package) is None:
            raise InputError(f"an encoder needs {package}; install it with: pip install 'prgraph[encoder]'")
    with _loading(name):
        import transformers

        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, add_prefix_space=True, trust_remote_code=False
        )
    if getattr(config, "is_encoder_decoder", False) or not hasattr(config, "num_hidden_layers"):
        raise InputError(f"the model {name!r} is not a text encoder; choose one such as {DEFAULT_ENCODER}")
    # Without its files, transformers makes a tokenizer that knows only the special tokens.
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"the encoder {name!r} has no usable tokenizer; save its tokenizer.json beside it")
    return config, tokenizer


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with _quiet():
            yield
    # The hub's client, the tokenizer and the weight reader share no narrower base class.
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].partition(". ")[0].rstrip(".")
        raise InputError(
            f"cannot load the encoder {name!r} ({cause}); "
            "check its name and the network, or give the folder of a saved model"
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Hold back the libraries' progress bars and reports, such as that of unused weights."""
    from transformers.utils import logging as reporting

    with warnings.catch_warnings(action="ignore"), ExitStack() as afterwards:
        # Importing transformers above has configured its logger, so the level set here holds.
        for logger in map(logging.getLogger, ("transformers", "huggingface_hub")):
            afterwards.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        if reporting.is_progress_bar_enabled():
            afterwards.callback(reporting.enable_progress_bar)
        reporting.disable_progress_bar()
        yield
