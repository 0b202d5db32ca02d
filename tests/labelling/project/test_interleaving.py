"""Two pages, two sheets, undo, redo and restarts, in any order: no acknowledged answer is lost or moved."""

import tempfile
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from projects import answers, create, sentences, sheet, take_in

from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app
from prgraph.labelling.project.store import Project

NAMES = ["N", "V", "X"]
PLACE, TAG = st.sampled_from([(0, 0), (0, 1), (1, 0)]), st.sampled_from(NAMES)
EITHER = st.integers(0, 1)


class Interleaving(RuleBasedStateMachine):
    """The oracle is a list of the acknowledged steps, each a plain dict from place to tag."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "a.project")
        create(self.path, sentences("hens lay", "ducks")).close()
        self.keys, self.steps, self.undone = map(str, count()), {}, set()
        self.shown, self.outboxes, self.cells = [{}, {}], [[], []], [{}, {}]
        self.start()
        self.seen = [self.project.state().key] * 2

    def start(self):
        self.project = Project(self.path)
        self.client = create_app(self.project, Adviser(self.project), "token").test_client()
        self.client.environ_base["HTTP_X_PRGRAPH_TOKEN"] = "token"

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    def standing(self):
        return {key: step for key, step in self.steps.items() if key not in self.undone}

    def expected(self):
        tags = {place: tag for _, step in self.standing().values() for place, tag in step.items()}
        return {place: tag for place, tag in tags.items() if tag}

    def served(self):
        rows = self.client.get("/api/sentences?number=0&number=1").json["sentences"]
        tags = {(row["number"], at): tag for row in rows for at, tag in enumerate(row["checked"]["tag"])}
        return {place: NAMES[tag] for place, tag in tags.items() if tag is not None}

    @rule()
    def restart(self):
        self.project.close()
        self.start()

    @rule(page=EITHER)
    def look(self, page):
        self.shown[page] = self.served() | {place: tag for _, place, tag, _ in self.outboxes[page]}
        self.seen[page] = self.client.get("/api/status").json["key"]

    @rule(page=EITHER, place=PLACE, tag=TAG | st.none(), is_held=st.booleans())
    def answer(self, page, place, tag, is_held):
        self.outboxes[page].append((next(self.keys), place, tag, self.shown[page].get(place)))
        self.shown[page][place] = tag
        if not is_held:
            self.send(page, False)

    @rule(page=EITHER, is_reply_lost=st.booleans())
    def send(self, page, is_reply_lost):
        """A page that gets no reply sends the step again later."""
        while self.outboxes[page]:
            key, place, tag, was = self.outboxes[page][0]
            value, old = (name and NAMES.index(name) for name in (tag, was))
            change = {"word": f"{place[0] + 1}-{place[1] + 1}", "field": "tag", "value": value, "was": old}
            is_due = key in self.steps or self.expected().get(place) in (was, tag)
            status = self.post({"key": key, "do": "answer", "changes": [change]}, page)
            assert status == (200 if is_due else 409)
            if is_due:
                self.steps.setdefault(key, (None, {place: tag}))
                if is_reply_lost:
                    return
            self.outboxes[page].pop(0)

    def post(self, step, page):
        return self.client.post("/api/steps", json=step | {"seen": self.seen[page]}).status_code

    @rule(file=EITHER, typed=st.dictionaries(PLACE, TAG, max_size=2), place=PLACE, tag=TAG)
    def give_a_sheet(self, file, typed, place, tag):
        self.cells[file] = cells = {place: tag} | self.cells[file] | typed
        held = self.expected()
        own = {
            at: tag for source, step in self.standing().values() if source == file for at, tag in step.items()
        }
        news = {at: tag for at, tag in cells.items() if tag not in (held.get(at), own.get(at))}
        taken = {at: tag for at, tag in news.items() if held.get(at) in (None, own.get(at))}
        with Project(self.path) as other:
            intake = take_in(other, sheet(other, cells, f"{file}.csv"), key := next(self.keys)).intake
        assert len(intake.stale) == len(news) - len(taken)
        if taken:
            self.steps[key] = file, taken

    @precondition(lambda self: self.steps)
    @rule(page=EITHER, how=st.sampled_from(["undo", "redo"]), back=st.integers(1, 4))
    def turn(self, page, how, back):
        keys = list(self.steps)
        key, *later = keys[-min(back, len(keys)) :]
        covered = {place for each in later if each not in self.undone for place in self.steps[each][1]}
        is_idle = (key in self.undone) == (how == "undo")
        is_hidden = not is_idle and covered >= self.steps[key][1].keys()
        assert self.post({"key": next(self.keys), "do": how, "step": key}, page) == (
            409 if is_hidden else 200
        )
        if not (is_idle or is_hidden):
            self.undone ^= {key}

    @invariant()
    def the_page_and_the_file_hold_what_was_acknowledged(self):
        assert self.served() == answers(self.path) == self.expected()


TestInterleaving = Interleaving.TestCase
TestInterleaving.settings = settings(max_examples=20, stateful_step_count=30)
