"""A config, checked and expanded into runs. Everything that can be refused before a job is refused here."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.base.settings import Settings, override
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.samples import training_size
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.registry import WORKFLOW_METHODS, method_settings

Config = Mapping[str, Any]
_DESIGN_PARAMETERS = ("labelled", "sentences")


class Run(NamedTuple):
    """A row of results. Rows of the main grid have no experiment."""

    language: str
    method: str
    labelled: int
    sample: int
    setting: str
    sentences: int | None
    key: str
    """Names the settings, so that rows which need the same fit share it."""
    experiment: str = ""
    parameter: str = ""
    value: str = ""
    last_round: int | None = None
    """Set if the row is read from another row's fit: at this round, or its last if it stops sooner."""
    tags_from: str = "p"
    scored_sample: int | None = None
    """Set if the row is scored on another labelled sample, and on no hidden tag."""

    @property
    def text(self) -> str:
        return self.setting if self.sentences is None else f"{self.setting}-{self.sentences}"

    @property
    def fit(self) -> str:
        return f"{self.language}/{self.text}/{self.labelled}-{self.sample}/{self.key}"


class Size(NamedTuple):
    sentences: int
    tokens: int
    test: int = 0
    """The sentences in a fixed test set."""


def parse_text(text: str) -> tuple[str, int | None]:
    """The setting and the limit on sentences that `Run.text` stands for."""
    setting, _, limit = text.partition("-")
    return setting, int(limit) if limit else None


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        _check_languages(config)
        self._methods = _configured_methods(config["parameters"])
        self._named = {name: needs.checked(settings) for name, settings in self._methods.items()}
        self.settings: dict[str, Settings] = {}
        """By key, for every fit and step. A cluster job plans only itself, and must still find its own."""
        self.runs = [self._shared(run) for run in (*self._main_grid(), *self._experiments())]
        self.languages = list(dict.fromkeys(run.language for run in self.runs)) or config["languages"]
        self.sizes = {language: _size(language, config) for language in self.languages}
        for run in self.runs:
            self._check_fits(run)
        for language in config["languages"]:
            if "active" in config and not self._has_words(language):
                raise InputError(f"`active` needs text, and {language} has no words")
        for language in self.languages:  # The example figures need these, in the run or not.
            self.method_key("crf", language)
            self.method_key("joint", language)

    def _has_words(self, language: str) -> bool:
        return language in self.config["corpora"] or DATASETS[language].has_words

    def method_key(self, method: str, language: str, changes: Mapping[str, Any] | None = None) -> str:
        settings = override(_known(method, self._methods), changes or {})
        return self.key(needs.checked(settings, self._has_words(language)))

    def split(self, language: str) -> dict[str, Any]:
        """The arguments of the language's `Split`."""
        balanced = language not in self.config["corpora"] and DATASETS[language].balanced
        return {"seed": self.config["seed"], "test": self.sizes[language].test, "balanced": balanced}

    def _shared(self, run: Run) -> Run:
        """A built-in variant that only stops J sooner, or tags from q, needs no fit beside J's."""
        is_variant = run.method in WORKFLOW_METHODS and WORKFLOW_METHODS[run.method].is_variant
        if (
            not (is_variant and "joint" in self.config["methods"])
            or run.experiment
            or run.setting == "inductive"
        ):
            return run
        key = self.method_key("joint", run.language)
        own, joint = self.settings[run.key], self.settings[key]
        if (
            own.max_iter > joint.max_iter
            or replace(own, max_iter=joint.max_iter, tags_from=joint.tags_from) != joint
        ):
            return run
        return run._replace(key=key, last_round=own.max_iter, tags_from=own.tags_from)

    def key(self, settings: Settings) -> str:
        """A method's name, or for any other settings their recipe and a digest. Their needs get keys too."""
        changed = {
            name: value for name, value in asdict(settings).items() if value != getattr(Settings, name)
        }
        digest = hashlib.sha256(json.dumps(changed, sort_keys=True).encode()).hexdigest()[:8]
        names = (name for name, known in self._named.items() if known == settings)
        key = next(names, f"{settings.recipe}-{digest}")
        if key not in self.settings:
            _check_extras(settings)
            self.settings[key] = settings
            self.steps(key)
            self.start(key)
        return key

    def steps(self, key: str) -> dict[str, str]:
        """The key of each step of preparation whose file a fit or another step reads."""
        return {name: self.key(step) for name, step in needs.stored_inputs(self.settings[key]).items()}

    def start(self, key: str) -> str | None:
        earlier = needs.start(self.settings[key])
        return self.key(earlier) if earlier else None

    def all_steps(self, key: str) -> Iterator[tuple[str, str]]:
        """Every step behind a fit, by name and key."""
        for name, step in self.steps(key).items():
            yield from self.all_steps(step)
            yield name, step
        if earlier := self.start(key):
            yield from self.all_steps(earlier)

    def tokens(self, language: str, text: str = "transductive") -> int:
        """Roughly how many tokens a text has, for resource requests."""
        size = self.sizes[language]
        return size.tokens * training_size(size.sentences, *parse_text(text)) // size.sentences

    def _grid(self, block: Config, setting: str, changes: Mapping[str, Any]) -> Iterator[Run]:
        parameters = {name: value for name, value in changes.items() if name not in _DESIGN_PARAMETERS}
        labelled, sentences = changes.get("labelled", self.config["labelled"]), changes.get("sentences")
        for language in block["languages"]:
            for method in block["methods"]:
                key = self.method_key(method, language, parameters)
                for sample in range(block["samples"]):
                    yield Run(language, method, labelled, sample, setting, sentences, key)

    def _main_grid(self) -> Iterator[Run]:
        for setting in self.config["settings"]:
            yield from self._grid(self.config, setting, {})

    def _experiments(self) -> Iterator[Run]:
        for name, experiment in self.config["experiments"].items():
            block = {**self.config, **experiment}
            # `--config languages=... samples=...` narrows the experiments too.
            block["languages"] = [
                language for language in block["languages"] if language in self.config["languages"]
            ]
            block["samples"] = min(block["samples"], self.config["samples"])
            points = [
                (parameter, value) for parameter, values in experiment["vary"].items() for value in values
            ]
            for parameter, value in [("default", ""), *points]:
                changes = {} if parameter == "default" else {parameter: value}
                for run in self._grid(block, block.get("setting", "transductive"), changes):
                    if experiment.get("cross_validate"):
                        run = _paired(run, block["samples"], name)
                    yield run._replace(experiment=name, parameter=parameter, value=str(value))

    def _check_fits(self, run: Run) -> None:
        size = self.sizes[run.language]
        available = training_size(size.sentences, run.setting, run.sentences, size.test)
        if run.labelled * (run.sample + 1) > available or (
            run.setting == "transductive" and run.labelled == available + size.test
        ):
            samples = f"{run.sample + 1} disjoint samples" if run.sample else "even one sample"
            raise InputError(
                f"{run.language} has {available:,} training sentences, too few for {samples} of "
                f"{run.labelled:,} labelled ones and some to score; lower `labelled` or `samples`"
                + (", or raise `max_sentences`" if self.config["max_sentences"] else "")
            )


def _paired(run: Run, samples: int, experiment: str) -> Run:
    if samples % 2 or run.setting == "inductive":
        raise InputError(
            f"experiments.{experiment}: cross_validate needs an even number of transductive samples"
        )
    return run._replace(scored_sample=run.sample ^ 1)


def _check_extras(settings: Settings) -> None:
    # These load numba or torch, so only configs that need them pay for it.
    for entry in settings.regularizers:
        from prgraph.tagging.methods.plugins import find

        assert isinstance(entry, Mapping)
        find(entry["path"])
    if settings.encoder:
        from prgraph.features.encoder import check_encoder

        check_encoder(settings.encoder)


def _known(name: str, methods: Mapping[str, Settings]) -> Settings:
    if name not in methods:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(methods)}")
    return methods[name]


def _configured_methods(parameters: Mapping[str, Config]) -> dict[str, Settings]:
    """The built-in methods with the config's changes, then the config's own variants of them."""
    shared = parameters.get("all", {})
    methods = {}
    for name, method in WORKFLOW_METHODS.items():
        followed = {**parameters.get(method.algorithm, {}), **method.changes} if method.is_variant else {}
        followed.pop("method", None)  # Refused below.
        methods[name] = method_settings(name, {**shared, **followed}, WORKFLOW_METHODS)
    for name in sorted(parameters.keys() - {"all"}, key=lambda name: (name not in WORKFLOW_METHODS, name)):
        changes = dict(parameters[name])
        if (name in WORKFLOW_METHODS) == ("method" in changes):
            raise InputError(
                f"parameters.{name}: give `method` (the built-in method to vary) for a name of your own, "
                f"and not for one of {', '.join(WORKFLOW_METHODS)}"
            )
        methods[name] = override(_known(changes.pop("method", name), methods), changes)
        read = needs.parameters(methods[name].recipe)
        if unread := [key for key in changes if key not in read]:
            raise InputError(f"parameters.{name}: this method has no `{unread[0]}`; it has {', '.join(read)}")
    return methods


def _check_languages(config: Config) -> None:
    """Experiments and the neighbourhood skip a language that the run lacks, which would hide a typo."""
    named = [
        name for block in (config, *config["experiments"].values()) for name in block.get("languages", [])
    ]
    if config["neighbourhood"]:
        named.append(config["neighbourhood"]["language"])
    for language in named:
        if language not in DATASETS and language not in config["corpora"]:
            raise InputError(
                f"unknown language {language!r}; choose from {', '.join(DATASETS)}, or add it under `corpora`"
            )


def _size(language: str, config: Config) -> Size:
    if language in config["corpora"]:
        from prgraph.study.datasets.own import read_own

        corpus, test = read_own(config["corpora"][language], config["max_sentences"])
        return Size(len(corpus), len(corpus.tokens), test)
    whole = DATASETS[language]
    sentences = min(whole.sentences, config["max_sentences"] or whole.sentences)
    return Size(sentences, whole.tokens * sentences // whole.sentences)
