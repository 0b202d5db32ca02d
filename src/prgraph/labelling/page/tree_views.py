"""What the page shows of trees: one sentence's arcs, and the next head to ask for."""

from itertools import chain

from prgraph.formats.trees import TREE_COLUMNS
from prgraph.labelling.page.parser import Parsing
from prgraph.labelling.page.views import Json, Views
from prgraph.labelling.project.aids import lent_columns
from prgraph.labelling.project.arcs import UNIVERSAL_RELATIONS
from prgraph.labelling.project.learning import can_learn, in_turn, shared_words
from prgraph.labelling.project.log import HEAD, RELATION, ROOT, SKIP_HEAD
from prgraph.labelling.project.words import Place


def tree(views: Views, parsing: Parsing, number: int | None) -> Json:
    """With None, the first that this annotator has to finish."""
    state = views.state
    number = _next_tree(views, -1) or 0 if number is None else min(max(number, 0), len(state.tokens) - 1)
    [sentence], ids = views.project.sources([number], state), state.text.lines[number].ids
    tokens, words = range(len(ids)), (ROOT, *ids)
    parsed = parsing.parsed(views.project, state, number, lambda each: views.advice.tags(state, each))
    heads, relations = (parsed.columns[name] if parsed else [None] * len(ids) for name in TREE_COLUMNS)
    used = sorted(set(state.cells.get(RELATION, {}).values()) - UNIVERSAL_RELATIONS.keys())
    return {
        "number": number,
        "count": len(state.tokens),
        "done": len(state.trees),
        "next": _next_tree(views, number),
        "ids": ids,
        "tokens": sentence.tokens,
        "spaces": sentence.space_after,
        "tags": [views.shown_tag((number, token)) for token in tokens],
        "checked": {name: [state.value(number, token, name) for token in tokens] for name in TREE_COLUMNS},
        "guessed": {HEAD: [head and words[int(head)] for head in heads], RELATION: relations},
        "confidences": [round(each, 2) for each in parsed and parsed.head_confidences or ()],
        "disputed": views.disputed(number, TREE_COLUMNS),
        "relations": [*UNIVERSAL_RELATIONS.items(), *((name, "") for name in used)],
        "lack": None if parsed else _lack(views),
    }


def head_question(views: Views, parsing: Parsing) -> Json:
    state = views.state
    closed = {*state.given.get(SKIP_HEAD, ()), *state.cells.get(HEAD, ()), *state.handed_out}
    closed.update(slot[:2] for slot in state.disputes if slot[2] == HEAD)
    places = (state.text.place(word) for word in parsing.doubts if parsing.state.lineage is state.lineage)
    queue = (place for place in places if place and place not in closed)
    if state.team.has(state.author) and parsing.pipeline:
        shared, own = shared_words(state), set(state.parts.get(state.author, ()))
        done = sum(place in closed for place in shared)
        blind = (place for place in shared if place not in closed)
        queue = state.team.mixed(queue, blind, done + sum(place[0] in own for place in closed), done)  # type: ignore[assignment]
    asked: Place | None = next(queue, None)
    if not asked:
        return {"lack": "questions" if parsing.pipeline else _lack(views)}
    return tree(views, parsing, asked[0]) | {"token": asked[1]}


def _next_tree(views: Views, after: int) -> int | None:
    state = views.state
    is_out = state.whole(state.handed_out)
    order = chain(range(after + 1, len(state.tokens)), range(after))
    waiting = [number for number in order if number not in state.trees and number not in is_out]
    return next(iter(in_turn(waiting, state, state.trees)), None)


def _lack(views: Views) -> str:
    """Why there is no machine tree."""
    if views.project.column != "upos":
        return "upos"
    if not can_learn(views.project, views.state):
        return "tags"
    return "time" if HEAD in views.state.cells or HEAD in lent_columns(views.project) else "trees"
