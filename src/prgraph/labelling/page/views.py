"""What each view of the page shows, as JSON: the project as it is now, with the latest advice."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from prgraph.data.spans import is_bio
from prgraph.labelling.page.adviser import Advice
from prgraph.labelling.page.search import WordIndex
from prgraph.labelling.project import columns
from prgraph.labelling.project.learning import PAGE_QUEUE
from prgraph.labelling.project.state import Place
from prgraph.labelling.project.store import Project, Queued, Step
from prgraph.labelling.project.tagsets import SCHOOL_NAMES

Json = dict[str, Any]
_USES, _SLIPS, _STEPS = 6, 50, 30
_SENTENCE_REACH, _USE_REACH = 40, 7
_indexes: list[WordIndex] = []


class Views:
    """One consistent look at the project. Tags go by number, which a rename in another tab leaves alone."""

    def __init__(self, project: Project, advice: Advice) -> None:
        self.project, self.state = project, project.state()
        self.advice = advice if advice.state.lineage is self.state.lineage else Advice(advice.number)

    def status(self, seen: str) -> Json:
        """`seen` is the key of a step that the page knows of."""
        state, estimates = self.state, self.project.estimates()
        has_machine_tags = len(state.answers) < sum(map(len, state.tokens))
        return {
            "key": state.key,
            "isReplaced": bool(seen) and not self.project.has(seen),
            "advice": self.advice.number,
            "failure": self.advice.failure,
            "answers": len(state.answers),
            "accuracy": estimates[-1][2] if estimates and has_machine_tags else None,
            "tags": [
                {"id": number, "name": name, "description": about, "also": SCHOOL_NAMES.get(name, "")}
                for number, name, about, _ in state.tags.values()
            ],
            "spans": is_bio(state.tags),
            "columns": list(state.cells),
            "fillsColumns": self.project.column == "upos",
            "undoable": _listed(self.project.undoable(_STEPS)),
            "redoable": _listed(self.project.redoable(_STEPS)),
        }

    def questions(self, shown: Place) -> Json:
        """`shown` is the question on the screen, which may have been answered elsewhere."""
        settled = self.state.settled
        # Until the first fit, those that the project kept will do.
        queue = self.advice.questions if self.advice.state.revision else self.project.queue()
        unsettled = (each for each in queue if each[:2] not in settled)
        return {
            "questions": list(map(self._asked, islice(unsettled, PAGE_QUEUE))),
            "shownTag": self._checked(shown),
            "finished": len(settled) == sum(map(len, self.state.tokens)),
        }

    def question(self, place: Place) -> Json:
        """The question about a token whose answer has been undone."""
        self.state.word(*place)
        unranked = Queued(*place, spot_check=False, ranked=())
        return self._asked(next((each for each in self.advice.questions if each[:2] == place), unranked))

    def search(self, word: str, tag: int | None, show: str) -> Json:
        """All that match, in order. The page keeps the list, so that no answer moves a sentence out of it."""
        state = self.state
        numbers: Sequence[int] = range(len(state.tokens))
        if show == "suggested":
            ranked = self.advice.sentences
            numbers = list(dict.fromkeys([*ranked, *numbers])) if self.advice.state.revision else ()
        elif show in ("checked", "unchecked"):
            numbers = [number for number in numbers if (number in state.complete) == (show == "checked")]
        if word or tag is not None:
            hits = self._hits(word, tag)
            numbers = [number for number in numbers if number in hits]
        return {"numbers": list(numbers), "isWaiting": show == "suggested" and not self.advice.state.revision}

    def sentences(self, numbers: Sequence[int], word: str, tag: int | None) -> Json:
        shown = []
        for number in numbers:
            self.state.word(number, 0)
        hits = self._hits(word, tag, set(numbers)) if word or tag is not None else {}
        for number, sentence in zip(numbers, self.project.sources(numbers), strict=True):
            fields = columns.fields(sentence, self.project.column)
            places = [(number, token) for token in range(len(sentence.tokens))]
            guesses = list(map(self._guess, places))
            shown.append(
                {
                    "number": number,
                    "identifier": sentence.identifier,
                    "tokens": sentence.tokens,
                    "hits": sorted(hits.get(number, ())),
                    "checked": {"tag": list(map(self._checked, places))}
                    | {name: self.state.values(name, number) for name in fields},
                    "guessed": {"tag": [guess and guess[0] for guess in guesses]}
                    | self._guessed_columns(number, fields),
                    "confidences": [guess and guess[1] for guess in guesses],
                    "ranges": [(start, stop - 1, form) for start, stop, form in sentence.multiwords],
                }
            )
        return {"sentences": shown}

    def progress(self, steps: int, with_answers: bool) -> Json:
        state = self.state
        kinds = ("tags", "sheet", "answers") if with_answers else ("tags", "sheet")
        history = self.project.history(steps + 1, kinds)
        return {
            "answers": len(state.answers),
            "skipped": len(state.skipped.difference(state.answers)),
            "handedOut": len(state.handed_out.difference(state.answers)),
            "tokens": sum(map(len, state.tokens)),
            "sentences": len(state.tokens),
            "complete": len(state.complete),
            "counts": {state.tags[name].tag: count for name, count in state.counts().items()},
            "estimates": self.project.estimates(),
            "reviewing": self.advice.reviewed.revision != state.revision,
            "slips": list(islice(self._slips(), _SLIPS)),
            "history": _listed(history[:steps]),
            "hasEarlier": len(history) > steps,
        }

    def _slips(self) -> Iterator[Json]:
        for suspect in self.advice.suspects:
            place, ranked = (suspect.sentence, suspect.token), self._ranked(suspect)
            given = self._checked(place)
            is_same = self.state.answers.get(place) == self.advice.reviewed.answers.get(place)
            if ranked and ranked[0][0] != given and is_same and place not in self.state.confirmed:
                yield self._excerpt(place, _USE_REACH) | {"given": given, "likely": ranked[0][0]}

    def _asked(self, question: Queued) -> Json:
        place = question.sentence, question.token
        about = {
            "ranked": self._ranked(question),
            "spotCheck": question.spot_check,
            "uses": self._uses(place),
        }
        return self._excerpt(place, _SENTENCE_REACH) | about

    def _ranked(self, question: Queued) -> list[tuple[int, float]]:
        ranked: dict[int, float] = {}
        for then, probability in question.ranked:
            if (number := self._now(then)) is not None:
                ranked[number] = ranked.get(number, 0) + probability
        return list(ranked.items())

    def _uses(self, place: Place) -> Json:
        """The same word elsewhere: first an answer with each tag, then a spread of the rest."""
        others = [other for other in self._index().uses(self.state.word(*place)) if other != place]
        by_tag = {self._checked(other): other for other in others if other in self.state.answers}
        chosen = dict.fromkeys([*by_tag.values(), *others[:: max(1, len(others) // _USES)]])
        shown = [
            self._excerpt(other, _USE_REACH) | dict(zip(("tag", "checked"), self._tag(other), strict=True))
            for other in islice(chosen, _USES)
        ]
        return {"total": len(others), "shown": shown}

    def _excerpt(self, place: Place, reach: int) -> Json:
        number, token = place
        [sentence] = self.project.sources([number])
        start, stop = max(0, token - reach), min(len(sentence.tokens), token + reach + 1)
        return {
            "sentence": number,
            "token": token,
            "start": start,
            "isCut": stop < len(sentence.tokens),
            "tokens": sentence.tokens[start:stop],
            "spaces": sentence.space_after[start:stop],
            "tags": [self._checked((number, other)) for other in range(start, stop)],
        }

    def _hits(self, word: str, tag: int | None, among: set[int] | None = None) -> dict[int, set[int]]:
        """With both a word and a tag, the word, or one word of a phrase, must have the tag."""
        hits: dict[int, set[int]] = {}
        for number, tokens in self._index().matches(word):
            is_wanted = among is None or number in among
            if is_wanted and (tag is None or any(self._tag((number, token))[0] == tag for token in tokens)):
                hits.setdefault(number, set()).update(tokens)
        return hits

    def _tag(self, place: Place) -> tuple[int | None, bool]:
        """The tag that is shown, and whether it is checked."""
        if (checked := self._checked(place)) is not None:
            return checked, True
        return (self._guess(place) or (None,))[0], False

    def _checked(self, place: Place) -> int | None:
        answer = self.state.answers.get(place)
        return self.state.tag(answer.tag).tag if answer else None

    def _guess(self, place: Place) -> tuple[int, float] | None:
        sentence, token = place
        # For a token that was answered at the time, the prediction only repeats the answer.
        if sentence >= len(self.advice.predictions) or place in self.advice.state.answers:
            return None
        predicted = self.advice.predictions[sentence]
        number = self._number(predicted.tags[token])
        return None if number is None else (number, round(predicted.confidences[token], 2))

    def _guessed_columns(self, number: int, fields: list[str]) -> dict[str, list[Any]]:
        """Without the values of a word whose tag has changed since."""
        guessed: dict[str, list[Any]] = {name: [None] * len(self.state.tokens[number]) for name in fields}
        if filled := self.advice.guesses.get(number):
            for token, tag in enumerate(filled.tags):
                if self._number(tag or "") == self._tag((number, token))[0]:
                    for name in guessed.keys() & filled.columns.keys():
                        guessed[name][token] = filled.columns[name][token]
        return guessed

    def _number(self, name: str) -> int | None:
        then = self.advice.state.tags.get(name)
        return self._now(then.tag) if then else None

    def _now(self, number: int) -> int | None:
        """The tag set may have changed since the advice was made."""
        return self.state.tag(number).tag if number in self.state.all_tags else None

    def _index(self) -> WordIndex:
        index = next((each for each in _indexes if each.sentences is self.state.tokens), None)
        _indexes[:] = [index := index or WordIndex(self.state.tokens)]
        return index


def _listed(steps: Sequence[Step]) -> list[Json]:
    return [step._asdict() for step in steps]
