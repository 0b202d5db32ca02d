from projects import example, give, retag, undo

from prgraph.labelling.project.learning import Learner, next_questions


def test_the_labeller_follows_answers_undos_and_merges(tmp_path):
    with example(tmp_path / "a.project") as project:
        learner = Learner(project)
        assert learner.taught(give(project, 25, 1, "NOUN", "key")).labels[25][:3] == [None, "NOUN", None]
        assert learner.taught(undo(project, "key")).labels[25] is None
        merged = retag(project, "DET", into="X")
        assert learner.taught(merged).labels[0][:2] == ["X", "NOUN"]


def test_machine_tags_follow_from_the_state_and_not_from_the_way_to_it(tmp_path):
    with example(tmp_path / "a.project") as project:
        learner = Learner(project)
        for sentence in range(25, 29):
            followed = learner.taught(give(project, sentence, 1, "VERB")).predictions()
        fresh = Learner(project).taught(project.state())
        assert [each.tags for each in followed] == [each.tags for each in fresh.predictions()]
        # On so short a text, a warm start would change only the probabilities.
        assert (learner.taught(project.state())._current().marginals == fresh._current().marginals).all()


def test_spot_checks_are_reached_though_the_user_runs_ahead_of_each_list(tmp_path):
    with example(tmp_path / "a.project") as project:
        learner = Learner(project)
        for _ in range(3):
            state = project.state()
            questions = next_questions(learner.taught(state), state, 50)
            others = [question for question in questions[4:] if not question.spot_check]
            for question in questions[:4] + others[:6]:
                give(project, *question[:2], question.tags[0], spot_check=question.spot_check)
        assert sum(answer.spot_check for answer in project.state().answers.values()) == 3
