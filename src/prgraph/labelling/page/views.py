"""What each view of the page shows, as JSON: the project as it is now, with the latest advice."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from prgraph.data.spans import is_bio
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.labelling.page.adviser import Advice
from prgraph.labelling.page.parser import Parsing
from prgraph.labelling.page.search import WordIndex
from prgraph.labelling.project import columns, mends
from prgraph.labelling.project.history import Listed, redoable, undoable
from prgraph.labelling.project.learning import PAGE_QUEUE
from prgraph.labelling.project.log import TAG
from prgraph.labelling.project.store import Project, Queued
from prgraph.labelling.project.tagsets import SCHOOL_NAMES
from prgraph.labelling.project.words import Place

Json = dict[str, Any]
_USES, _STEPS = 6, 30
_SENTENCE_REACH, USE_REACH = 40, 7
_indexes: list[WordIndex] = []


class Views:
    """One consistent look at the project. Tags go by number, which a rename in another tab leaves alone."""

    def __init__(self, project: Project, advice: Advice) -> None:
        self.project = project
        self.state, self.whole = project.states()
        self.advice = advice if advice.state.lineage is self.state.lineage else Advice(advice.number)

    def status(self, seen: str, parsing: Parsing) -> Json:
        """`seen` is the key of a step that the page knows of."""
        state, estimates = self.state, self.project.estimates()
        has_machine_tags = len(state.answers) < sum(map(len, state.tokens))
        return {
            "key": state.key,
            "isReplaced": bool(seen) and seen not in state.ledger.entries,
            "advice": self.advice.number,
            "parser": parsing.number,
            "failure": self.advice.failure or parsing.failure,
            "answers": len(state.answers),
            "accuracy": estimates[-1][2] if estimates and has_machine_tags else None,
            "tags": [
                {"id": number, "name": name, "description": about, "also": SCHOOL_NAMES.get(name, "")}
                for number, name, about, _ in state.tags.values()
            ],
            "spans": is_bio(state.tags),
            "columns": list(state.cells),
            "fillsColumns": self.project.column == "upos",
            "undoable": listed(undoable(state, _STEPS)),
            "redoable": listed(redoable(state, _STEPS)),
        }

    def questions(self, shown: str) -> Json:
        """`shown` is the word on the screen, which may have been answered or mended elsewhere."""
        state, place = self.state, self.state.text.place(shown)
        # Until the first fit, those that the project kept will do.
        queue = self._queue() if self.advice.state.revision else self.project.queue(state)
        unsettled = (each for each in queue if each[:2] not in state.settled)
        mine = (
            [*state.parts.get(state.author, ()), *state.parts.get(None, ())]
            if state.team.has(state.author)
            else None
        )
        done = state.whole(state.settled)
        return {
            "questions": list(map(self._asked, islice(unsettled, PAGE_QUEUE))),
            "shownTag": place and self._checked(place),
            "shownWords": place and self.excerpt(place, _SENTENCE_REACH),
            "finished": done.issuperset(range(len(state.tokens)) if mine is None else mine),
        }

    def question(self, word: str) -> Json:
        """The question about a token whose answer has been undone."""
        place = self.state.place(word)
        unranked = Queued(*place, spot_check=False, ranked=())
        return self._asked(next((each for each in self._queue() if each[:2] == place), unranked))

    def mend(self, first: str, last: str) -> Json:
        """The words to mend, with all of any multiword token, and where else the text has the same."""
        run = mends.run_of(self.project, first, last, self.state)
        others = [self.state.place(each[0].id) for each in mends.same_runs(self.project, run, self.state)]
        return {
            "ids": [word.id for word in run],
            "forms": [word.form for word in run],
            "token": run[0].token if run[0].span == len(run) else None,
            "text": "".join(word.form + " " * word.space for word in run).strip(),
            "others": len(others),
            "shown": [self.excerpt(place, USE_REACH) | {"length": len(run)} for place in others[:_USES]],
        }

    def _queue(self) -> list[Queued]:
        places = (
            (each, self.state.text.moved(each[:2], self.advice.state.text)) for each in self.advice.questions
        )
        return [Queued(*place, *each[2:]) for each, place in places if place]

    def search(self, word: str, tag: int | None, show: str, at: str) -> Json:
        """All that match, in order. The page keeps the list, so that no answer moves a sentence out of it.

        It also learns where the word `at` is, which a mend may have moved.
        """
        state = self.state
        numbers: Sequence[int] = range(len(state.tokens))
        if show == "suggested":
            places = (state.text.moved((each, 0), self.advice.state.text) for each in self.advice.sentences)
            ranked = [place[0] for place in places if place]
            numbers = list(dict.fromkeys([*ranked, *numbers])) if self.advice.state.revision else ()
        elif show in ("checked", "unchecked"):
            numbers = [number for number in numbers if (number in state.complete) == (show == "checked")]
        if word or tag is not None:
            hits = self._hits(word, tag)
            numbers = [number for number in numbers if number in hits]
        return {
            "numbers": list(numbers),
            "place": state.text.place(at),
            "isWaiting": show == "suggested" and not self.advice.state.revision,
        }

    def sentences(self, numbers: Sequence[int], word: str, tag: int | None) -> Json:
        shown = []
        numbers = [number for number in numbers if 0 <= number < len(self.state.tokens)]  # Some may be gone.
        hits = self._hits(word, tag, set(numbers)) if word or tag is not None else {}
        for number, sentence in zip(numbers, self.project.sources(numbers, self.state), strict=True):
            fields = [name for name in columns.fields(sentence, self.project.column) if name in OTHER_COLUMNS]
            places = [(number, token) for token in range(len(sentence.tokens))]
            guesses = [self.advice.guess(self.state, place) for place in places]
            shown.append(
                {
                    "number": number,
                    "identifier": sentence.identifier,
                    "ids": self.state.text.lines[number].ids,
                    "next": self.state.text.id(number + 1, 0)
                    if number + 1 < len(self.state.tokens)
                    else None,
                    "tokens": sentence.tokens,
                    "disputed": self.disputed(number, [TAG, *fields]),
                    "hits": sorted(hits.get(number, ())),
                    "checked": {"tag": list(map(self._checked, places))}
                    | {name: self.state.values(name, number) for name in fields},
                    "guessed": {"tag": [guess and guess[0] for guess in guesses]}
                    | self._guessed_columns(number, fields),
                    "confidences": [guess and guess[1] for guess in guesses],
                    "ranges": [(start, stop - 1, form) for start, stop, form in sentence.multiwords],
                }
            )
        return {"sentences": shown, "text": self.state.text.version}

    def disputed(self, number: int, fields: Sequence[str]) -> list[int]:
        """The words on which this annotator can see that answers differ."""
        return sorted({token for at, token, name in self.state.disputes if at == number and name in fields})

    def _asked(self, question: Queued) -> Json:
        place = question.sentence, question.token
        about = {
            "ranked": self.ranked(question),
            "spotCheck": question.spot_check,
            "uses": self._uses(place),
        }
        return self.excerpt(place, _SENTENCE_REACH) | about

    def ranked(self, question: Queued) -> list[tuple[int, float]]:
        ranked: dict[int, float] = {}
        for then, probability in question.ranked:
            if then in self.state.all_tags:  # The tag set may have changed since the advice was made.
                number = self.state.tag(then).tag
                ranked[number] = ranked.get(number, 0) + probability
        return list(ranked.items())

    def _uses(self, place: Place) -> Json:
        """The same word elsewhere: first an answer with each tag, then a spread of the rest."""
        others = [other for other in self._index().uses(self.state.word(*place)) if other != place]
        by_tag = {self._checked(other): other for other in others if other in self.state.answers}
        chosen = dict.fromkeys([*by_tag.values(), *others[:: max(1, len(others) // _USES)]])
        shown = [
            self.excerpt(other, USE_REACH) | dict(zip(("tag", "checked"), self.shown_tag(other), strict=True))
            for other in islice(chosen, _USES)
        ]
        return {"total": len(others), "shown": shown}

    def excerpt(self, place: Place, reach: int) -> Json:
        number, token = place
        [sentence] = self.project.sources([number], self.state)
        start, stop = max(0, token - reach), min(len(sentence.tokens), token + reach + 1)
        return {
            "sentence": number,
            "token": token,
            "start": start,
            "ids": self.state.text.lines[number].ids[start:stop],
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
            if is_wanted and (
                tag is None or any(self.shown_tag((number, token))[0] == tag for token in tokens)
            ):
                hits.setdefault(number, set()).update(tokens)
        return hits

    def shown_tag(self, place: Place) -> tuple[int | None, bool]:
        """The tag that is shown, and whether it is checked."""
        if (checked := self._checked(place)) is not None:
            return checked, True
        return (self.advice.guess(self.state, place) or (None,))[0], False

    def _checked(self, place: Place) -> int | None:
        answer = self.state.answers.get(place)
        return self.state.tag(answer.tag).tag if answer else None

    def _guessed_columns(self, number: int, fields: list[str]) -> dict[str, list[Any]]:
        """Without the values of a word whose tag has changed since."""
        guessed: dict[str, list[Any]] = {name: [None] * len(self.state.tokens[number]) for name in fields}
        if self.advice.state.text is self.state.text and (filled := self.advice.guesses.get(number)):
            for token, tag in enumerate(filled.tags):
                if self.advice.number_of(tag or "", self.state) == self.shown_tag((number, token))[0]:
                    for name in guessed.keys() & filled.columns.keys():
                        guessed[name][token] = filled.columns[name][token]
        return guessed

    def _index(self) -> WordIndex:
        index = next((each for each in _indexes if each.sentences is self.state.tokens), None)
        _indexes[:] = [index := index or WordIndex(self.state.tokens)]
        return index


def listed(steps: Sequence[Listed]) -> list[Json]:
    return [step._asdict() for step in steps]
