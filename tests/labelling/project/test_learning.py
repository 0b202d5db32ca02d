from functools import partial

from projects import example, give

from prgraph.labelling.project import edits
from prgraph.labelling.project.learning import Learner, next_questions


def test_the_labeller_follows_answers_undos_and_merges(tmp_path):
    learner = Learner()
    with example(tmp_path / "a.project") as project:
        assert learner.taught(give(project, 25, 1, "NOUN", "key")).labels[25][:3] == [None, "NOUN", None]
        assert learner.taught(project.record(partial(edits.undo, "key"))).labels[25] is None
        tags = project.state().tags
        merged = project.record(partial(edits.merge_tags, tags["DET"].tag, tags["X"].tag))
        assert learner.taught(merged).labels[0][:2] == ["X", "NOUN"]


def test_spot_checks_are_reached_though_the_user_runs_ahead_of_each_list(tmp_path):
    learner = Learner()
    with example(tmp_path / "a.project") as project:
        for _ in range(3):
            state = project.state()
            questions = next_questions(learner.taught(state), state, 50)
            others = [question for question in questions[4:] if not question.spot_check]
            for question in questions[:4] + others[:6]:
                give(project, *question[:2], question.tags[0], spot_check=question.spot_check)
        assert sum(answer.spot_check for answer in project.state().answers.values()) == 3
