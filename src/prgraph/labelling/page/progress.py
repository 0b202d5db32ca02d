"""What the progress view shows: counts, slips, agreement, what is still to be settled, and the history."""

from collections.abc import Iterator
from itertools import islice

from prgraph.formats.trees import TREE_COLUMNS
from prgraph.labelling.page.views import USE_REACH, Json, Views, listed
from prgraph.labelling.project.agreement import agreements, confusions
from prgraph.labelling.project.alteration import CAN_BE_UNDONE
from prgraph.labelling.project.history import history
from prgraph.labelling.project.ledger import holding
from prgraph.labelling.project.log import HEAD, RELATION, ROOT, TAG, Value, Write
from prgraph.labelling.project.state import Slot, State
from prgraph.labelling.project.validation import has_validator

_MOST_LISTED, _CONFUSIONS = 50, 6


def progress(views: Views, steps: int, with_answers: bool) -> Json:
    state, project = views.state, views.project
    kinds = [kind for kind in CAN_BE_UNDONE if with_answers or kind != "answers"]
    latest = history(state, steps + 1, kinds)
    return {
        "answers": len(state.answers),
        "skipped": len(state.skipped.difference(state.answers)),
        "handedOut": len(state.handed_out.difference(state.answers)),
        "tokens": sum(map(len, state.tokens)),
        "sentences": len(state.tokens),
        "complete": len(state.complete),
        "trees": len(state.trees) if HEAD in state.cells else None,
        "counts": {state.tags[name].tag: count for name, count in state.counts().items()},
        "estimates": project.estimates(),
        "reviewing": views.advice.reviewed.revision != state.revision,
        "slips": list(islice(_slips(views), _MOST_LISTED)),
        "team": _team(views),
        "validation": _validation(views),
        "files": [(name, len(numbers)) for name, numbers in project.files(state).items()],
        "history": listed(latest[:steps]),
        "hasEarlier": len(latest) > steps,
    }


def _slips(views: Views) -> Iterator[Json]:
    state, reviewed = views.state, views.advice.reviewed
    for suspect in views.advice.suspects:
        place, ranked = state.text.moved(suspect[:2], reviewed.text), views.ranked(suspect)
        answer = state.answers.get(place) if place else None
        if place and answer and answer == reviewed.answers.get(suspect[:2]) and not answer.is_confirmed:
            given = state.value(*place, TAG)
            if ranked and ranked[0][0] != given:
                yield views.excerpt(place, USE_REACH) | {"given": given, "likely": ranked[0][0]}


def _team(views: Views) -> Json:
    whole, author = views.whole, views.state.author

    def is_open(slot: Slot) -> bool:
        """To a third annotator, it would give away answers that they have yet to give blind."""
        sides = whole.disputes[slot]
        is_hidden = whole.team.has(author) and any(each.is_blind for each in sides)
        return not is_hidden or any(each.step.author == author for each in sides)

    # A head and its relation are settled together.
    slots = {
        (*slot[:2], HEAD if slot[2] == RELATION else slot[2]): slot
        for slot in sorted(whole.disputes)
        if is_open(slot)
    }
    knots = [knots[0][:2] for number in sorted(whole.tangled) if (knots := whole.knots(number))]
    return {
        "names": whole.team.names,
        "overlap": whole.team.overlap,
        "agreement": [each._asdict() for each in agreements(whole)],
        "confusions": [(*tags, count) for tags, count in confusions(whole).most_common(_CONFUSIONS)],
        "open": len(slots),
        "disagreements": [_disagreement(views, slot) for slot in islice(slots.values(), _MOST_LISTED)],
        "knots": [views.excerpt(place, USE_REACH) for place in knots[:_MOST_LISTED]],
    }


def _disagreement(views: Views, slot: Slot) -> Json:
    whole, place = views.whole, slot[:2]
    fields = TREE_COLUMNS if slot[2] in TREE_COLUMNS else slot[2:]
    sides: dict[tuple[Value, ...], list[str]] = {}
    for write in whole.disputes[slot]:
        sides.setdefault(tuple(_beside(write, name, whole) for name in fields), []).append(write.step.author)
    return views.excerpt(place, USE_REACH) | {
        "fields": fields,
        "keys": [write.step.key for name in fields for write in whole.disputes.get((*place, name), ())],
        "sides": [
            {
                "authors": authors,
                "values": values,
                "head": _head(values[0], whole) if HEAD in fields else None,
            }
            for values, authors in sides.items()
        ],
    }


def _beside(write: Write, field: str, state: State) -> Value:
    """The value in this field that goes with that answer: its own step's, its author's, or anyone's."""
    held = holding(state.ledger.standing(state.ledger.history(write.word, field)))
    ranked = sorted(held, key=lambda each: (each.step == write.step, each.step.author == write.step.author))
    return state.current(ranked[-1].value) if ranked else None


def _head(value: Value, state: State) -> str | None:
    place = state.text.place(str(value))
    return f"{state.word(*place)} ({place[1] + 1})" if place else None if value == ROOT else "?"


def _validation(views: Views) -> Json:
    whole, advice = views.whole, views.advice
    places = ((each, whole.text.moved(each[1:3], advice.validated.text)) for each in advice.rejections)
    return {
        "hasValidator": has_validator(),
        "hasTrees": HEAD in whole.cells,
        "finished": len(whole.finished),
        "isChecking": advice.validated.key != whole.key,
        "basic": sum(each.level <= 2 for each in advice.rejections),
        "total": len(advice.rejections),
        "rejections": [
            views.excerpt(place, USE_REACH)
            | {"level": each.level, "message": each.message, "isOfTree": each.is_of_tree}
            for each, place in islice(places, _MOST_LISTED)
            if place
        ],
    }
