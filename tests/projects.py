"""What the tests of the labelling project, its commands and its page share."""

import csv
import io
from functools import cache, partial
from pathlib import Path

from command_runner import RAW, TAGGED
from udtools.validator import Validator

from prgraph import read_sentences
from prgraph.formats import Sentence
from prgraph.labelling.project import edits, mends
from prgraph.labelling.project.filled_sheets import FilledSheets
from prgraph.labelling.project.log import HEAD, TAG
from prgraph.labelling.project.state import WordChange
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import UNIVERSAL
from prgraph.labelling.project.texts import add_texts


def sentences(*lines):
    """Each word may be followed by ~ and its tag."""
    split = [[word.partition("~") for word in line.split()] for line in lines]
    return [Sentence([word for word, _, _ in row], [tag or None for _, _, tag in row]) for row in split]


def treebank():
    """Four sentences with lemmas and features."""
    text = sentences(*(f"{noun}s~N {verb}~V at~X" for noun in ("hen", "cow") for verb in ("look", "run")))
    for sentence in text:
        noun, *others = sentence.tokens
        sentence.columns = {"lemma": [noun[:-1], *others], "feats": ["Number=Plur", "Tense=Pres", "_"]}
    return text


def create(path, text, tags=("N", "V", "X"), **options):
    tagset = tags if isinstance(tags, dict) else dict.fromkeys(tags, "")
    return Project.create(path, partial(add_texts, [text], tagset), **options)


def example(path):
    """25 checked sentences, then 60 raw ones."""
    return create(path, [*read_sentences(TAGGED), *read_sentences(RAW)], UNIVERSAL)


def change(state, sentence, token, value, field=TAG, spot_check=False):
    """From what `state` has there. A tag goes by its name, and a head by its number."""
    value = ("0", *state.text.lines[sentence].ids)[value] if value is not None and field == HEAD else value
    value = state.tags[value].tag if value and field == TAG else value
    return WordChange(sentence, token, field, value, state.value(sentence, token, field), spot_check)


def give(project, sentence, token, value, key=None, **about):
    changes = [change(project.state(), sentence, token, value, **about)]
    return project.record(partial(edits.answer, changes), key)


def retag(project, name, new_name=None, description=None, into=None, key=None):
    """Rename, describe or merge a tag."""
    tags = project.state().tags
    if into:
        return project.record(partial(edits.merge_tags, tags[name], tags[into]), key)
    about = tags[name].description if description is None else description
    return project.record(partial(edits.rename_tag, tags[name], new_name or name, about), key)


def recut(project, sentence, start, size, forms, token=None, everywhere=False, key=None):
    line = project.state().text.lines[sentence]
    seen = list(zip(line.ids, line.tokens, strict=True))[start : start + size]
    return project.record(partial(mends.recut, project, seen, forms, token, everywhere), key)


def undo(project, key):
    return project.record(partial(edits.undo, key))


def redo(project, key):
    return project.record(partial(edits.redo, key))


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def write_rows(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)
    return path


def sheet(project, tags, name="sheet.csv"):
    """A filled sheet, with a tag for each of these places."""
    rows = [{"id": f"{project.identifier}-{at[0] + 1}-{at[1] + 1}", "tag": tag} for at, tag in tags.items()]
    return write_rows(project.path.with_name(name), rows)


def take_in(project, path, key=None, replace=False):
    filled = FilledSheets([path], "utf-8", project, replace)
    filled.take_in(key)
    return filled


@cache  # Making one reads the rules of every language.
def _validator(level):
    return Validator(lang="ud", level=level, output=None)


def validation_errors(text, level):
    found = _validator(level).validate_file_handle(io.StringIO(text)).error_tracker
    return [str(each) for each in found if each.is_error()]


def answers(path):
    """What the file holds, as a new process would find it."""
    with Project(path) as project:
        state = project.whole()
    return {place: state.tag(answer.tag).name for place, answer in state.answers.items()}
