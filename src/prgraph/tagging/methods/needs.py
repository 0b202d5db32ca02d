"""What a fit or a step of preparation depends on, worked out from the registries."""

from dataclasses import replace

from prgraph.base.errors import InputError
from prgraph.base.settings import PARAMETERS, Settings
from prgraph.tagging.methods.registry import RECIPES, STEPS


def inputs(settings: Settings) -> dict[str, Settings]:
    """The settings of each step of preparation that the recipe takes."""
    recipe = RECIPES[settings.recipe]
    return {
        name: essential(replace(settings, recipe=name))
        for name in recipe.inputs
        if (recipe.takes(settings, name) if recipe.takes else STEPS[name].is_used(settings))
    }


def stored_inputs(settings: Settings) -> dict[str, Settings]:
    """Those of the inputs, direct or through quick steps, that the workflow keeps in files."""
    found: dict[str, Settings] = {}
    for name, step in inputs(settings).items():
        found |= {name: step} if STEPS[name].cost else stored_inputs(step)
    return found


def start(settings: Settings) -> Settings | None:
    """The settings of the fit from which the recipe starts."""
    earlier = RECIPES[settings.recipe].start
    return essential(earlier(settings)) if earlier else None


def essential(settings: Settings) -> Settings:
    """With all that cannot change the result left at its default, so that equal work has equal settings."""
    return Settings(recipe=settings.recipe, **{name: getattr(settings, name) for name in _read(settings)})


def _read(settings: Settings) -> set[str]:
    needs = [*inputs(settings).values(), *filter(None, [start(settings)])]
    return set(RECIPES[settings.recipe].reads).union(*map(_read, needs))


def parameters(recipe: str) -> list[str]:
    """All that the recipe reads under any settings."""
    own, earlier = RECIPES[recipe], start(Settings(recipe=recipe))
    found = set(own.reads).union(*map(parameters, own.inputs), parameters(earlier.recipe) if earlier else ())
    return [name for name in PARAMETERS if name in found]


def checked(settings: Settings, has_words: bool = True) -> Settings:
    """The essential settings of a method, if they go together. Bare arrays have no use for those of words."""
    if not has_words:
        features = "pixels" if settings.features == "pixels" else "none"
        graph = "letters" if settings.graph == "letters" else "features"
        settings = replace(
            settings, features=features, graph=graph, vector_size=0, profile_folds=0, encoder=None
        )
    settings = essential(settings)
    if settings.graph == "token" and not (settings.vector_size or settings.encoder):
        raise InputError("a token graph needs word vectors or an encoder; set vector_size or encoder")
    if settings.profile_folds == 1:
        raise InputError("profile_folds must be 0, for no tag profiles, or at least 2")
    return settings
