"""What each view of the page shows, as JSON: the project as it is now, with the latest advice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from prgraph.base.characters import normalise
from prgraph.data.spans import is_bio
from prgraph.labelling.page.adviser import Advice
from prgraph.labelling.project import columns
from prgraph.labelling.project.learning import is_informed
from prgraph.labelling.project.state import Place
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.labelling.labeller import Question

Json = dict[str, Any]
_QUEUED, _RANKED, _USES, _SLIPS, _STEPS, _PAGE = 25, 5, 6, 50, 10, 20
_SENTENCE_REACH, _USE_REACH = 40, 7


class Views:
    """One consistent look at the project. Tags go by number, which a rename in another tab leaves alone."""

    def __init__(self, project: Project, advice: Advice) -> None:
        self.project, self.advice, self.state = project, advice, project.state()

    def status(self) -> Json:
        state, estimates = self.state, self.project.estimates()
        return {
            "advice": self.advice.number,
            "learning": self.advice.state.revision != state.revision,
            "failure": self.advice.failure,
            "answers": len(state.answers),
            "accuracy": estimates[-1][2] if estimates else None,
            "tags": [
                {"id": tag.tag, "name": name, "description": tag.description}
                for name, tag in state.tags.items()
            ],
            "spans": is_bio(state.tags),
            "history": [step._asdict() for step in self.project.history(_STEPS)],
        }

    def questions(self, shown: Place) -> Json:
        """`shown` is the question on the screen, which another tab may have answered."""
        settled = self.state.skipped.union(self.state.answers)
        unsettled = (each for each in self.advice.questions if each[:2] not in settled)
        return {
            "questions": list(map(self._asked, islice(unsettled, _QUEUED))),
            "isSettled": shown in settled,
            "finished": len(settled) == sum(map(len, self.state.tokens)),
        }

    def question(self, place: Place) -> Json:
        """The question about a token whose answer is being undone."""
        self.state.word(*place)
        if asked := next((each for each in self.advice.questions if each[:2] == place), None):
            return self._asked(asked)
        return self._excerpt(place, _SENTENCE_REACH) | {
            "ranked": [],
            "spotCheck": False,
            "uses": self._uses(place),
        }

    def search(self, word: str, tag: int | None, show: str, offset: int) -> Json:
        """`word` may start or end with *. With a tag too, one token must match both."""
        state = self.state
        numbers = self.advice.sentences if show == "suggested" else range(len(state.tokens))
        hits: dict[int, list[int]] = {number: [] for number in numbers}
        if word or tag is not None:
            for sentence, token in self._matches(word):
                if sentence in hits and (tag is None or tag == self._tag((sentence, token))[0]):
                    hits[sentence].append(token)
            hits = {number: sorted(tokens) for number, tokens in hits.items() if tokens}
        if show in ("checked", "unchecked"):
            answered = Counter(sentence for sentence, _ in state.answers)
            hits = {n: hits[n] for n in hits if (answered[n] == len(state.tokens[n])) == (show == "checked")}
        page = list(islice(hits.items(), max(offset, 0), max(offset, 0) + _PAGE))
        return {"total": len(hits), "size": _PAGE, "hits": page} | self.sentences(list(dict(page)))

    def sentences(self, numbers: Sequence[int]) -> Json:
        shown = []
        for number in numbers:
            self.state.word(number, 0)
        for number, sentence in zip(numbers, self.project.sources(numbers), strict=True):
            fields = columns.fields(sentence, self.project.column)
            places = [(number, token) for token in range(len(sentence.tokens))]
            shown.append(
                {
                    "number": number,
                    "identifier": sentence.identifier,
                    "tokens": sentence.tokens,
                    "checked": [self._checked(place) for place in places],
                    "guesses": [self._guess(place) for place in places],
                    "columns": {name: self.state.values(name, number) for name in fields},
                    "guessedColumns": self._guessed_columns(number),
                    "ranges": [(start, stop - 1, form) for start, stop, form in sentence.multiwords],
                }
            )
        return {"sentences": shown}

    def progress(self) -> Json:
        state, answered = self.state, Counter(sentence for sentence, _ in self.state.answers)
        return {
            "answers": len(state.answers),
            "skipped": len(state.skipped.difference(state.answers)),
            "tokens": sum(map(len, state.tokens)),
            "sentences": len(state.tokens),
            "complete": sum(count == len(state.tokens[number]) for number, count in answered.items()),
            "counts": {state.tags[name].tag: count for name, count in state.counts().items()},
            "estimates": self.project.estimates(),
            "reviewing": self.advice.reviewed.revision != state.revision,
            "slips": list(islice(self._slips(), _SLIPS)),
        }

    def _slips(self) -> Iterator[Json]:
        for suspect in self.advice.suspects:
            place, ranked = (suspect.sentence, suspect.token), self._ranked(suspect)
            given = self._checked(place)
            is_same = self.state.answers.get(place) == self.advice.reviewed.answers.get(place)
            if ranked and ranked[0][0] != given and is_same and place not in self.state.confirmed:
                yield self._excerpt(place, _USE_REACH) | {"given": given, "likely": ranked[0][0]}

    def _asked(self, question: "Question") -> Json:
        place = question.sentence, question.token
        about = {
            "ranked": self._ranked(question),
            "spotCheck": question.spot_check,
            "uses": self._uses(place),
        }
        return self._excerpt(place, _SENTENCE_REACH) | about

    def _ranked(self, question: "Question") -> list[tuple[int, float]]:
        ranked: dict[int, float] = {}
        for name, probability in islice(zip(question.tags, question.probabilities, strict=True), _RANKED):
            if is_informed(question.probabilities) and (number := self._number(name)) is not None:
                ranked[number] = ranked.get(number, 0) + round(probability, 3)
        return list(ranked.items())

    def _uses(self, place: Place) -> Json:
        """The same word elsewhere: first an answer with each tag, then a spread of the rest."""
        others = [other for other in self._index()[_folded(self.state.word(*place))] if other != place]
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
            "neighbours": [self._checked((number, other)) for other in range(start, stop)],
        }

    def _matches(self, word: str) -> Iterator[Place]:
        index, typed = self._index(), _folded(word) or "**"
        if typed in index and word:
            return iter(index[typed])
        pattern = re.compile(
            ".*" * typed.startswith("*") + re.escape(typed.strip("*")) + ".*" * typed.endswith("*")
        )
        return (
            place for spelling, places in index.items() if pattern.fullmatch(spelling) for place in places
        )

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

    def _guessed_columns(self, number: int) -> dict[str, list[str | None]]:
        """Without the values of a word whose tag has changed since."""
        if not (filled := self.advice.guesses.get(number)):
            return {}
        holds = [
            self._number(tag or "") == self._tag((number, token))[0] for token, tag in enumerate(filled.tags)
        ]
        return {
            name: [value if is_held else None for value, is_held in zip(values, holds, strict=True)]
            for name, values in filled.columns.items()
        }

    def _number(self, name: str) -> int | None:
        """The tag set may have changed since the advice was made."""
        then = self.advice.state.tags.get(name)
        return self.state.tag(then.tag).tag if then and then.tag in self.state.all_tags else None

    def _index(self) -> dict[str, list[Place]]:
        return _places(self.project, len(self.state.tokens))


@lru_cache(maxsize=1)
def _places(project: Project, sentences: int) -> dict[str, list[Place]]:
    """Where each word occurs. Text is only ever added, so its length names its version."""
    places = defaultdict(list)
    for sentence, words in enumerate(project.state().tokens[:sentences]):
        for token, word in enumerate(words):
            places[_folded(word)].append((sentence, token))
    return dict(places)


def _folded(word: str) -> str:
    return normalise(word).casefold()
