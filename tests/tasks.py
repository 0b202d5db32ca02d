"""Tasks for the algorithms, put together without the pipeline."""

from dataclasses import replace

from prgraph.tagging.methods.supervised import supervised_model
from prgraph.tagging.methods.task import Start, Task
from prgraph.tagging.rules import TagRules
from prgraph.tagging.training import Prepared


def task_of(corpus, settings, punctuation_tag="none", graph=None):
    features = Prepared(corpus).inputs(replace(settings, recipe="crf"))
    return Task(corpus, TagRules.of(corpus, punctuation_tag), settings, features, graph)


def started(task):
    return replace(task, start=Start(supervised_model(task), task.corpus.tags))


class Kept(list):
    """Checkpoints in memory."""

    @property
    def latest(self):
        return self[-1] if len(self) else None

    def add(self, checkpoint):
        self.append(checkpoint)

    def __bool__(self):
        return True
