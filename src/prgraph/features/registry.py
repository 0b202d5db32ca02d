"""Every feature group, in the order of their weights."""

from prgraph.base.recipe import Recipe
from prgraph.base.settings import VectorSettings, names

# These sets of features need the vocabulary that comes with the vectors.
_WITH_TERMS = ("ngrams", "paradigms")

FEATURE_GROUPS = {
    "named": Recipe(
        "prgraph.features.named:NamedFeatures",
        ("features",),
        ("vectors",),
        lambda s, _: s.features in _WITH_TERMS,
    ),
    "vectors": Recipe(
        "prgraph.features.vectors:WordVectors",
        names(VectorSettings),
        is_used=lambda s: s.vector_size or s.profile_folds or s.features in _WITH_TERMS,
        cost="vectors",
    ),
    # They come from a first fit, and not from preparation.
    "profiles": Recipe("prgraph.features.profiles:TagProfiles", is_used=lambda s: False),
    "pretrained": Recipe("prgraph.features.pretrained:Pretrained"),
    "states": Recipe(
        "prgraph.features.states:States", ("encoder",), is_used=lambda s: s.encoder, cost="states"
    ),
    "given": Recipe("prgraph.features.given:GivenFeatures", ("features",)),
    # They come after the fit, in place of the rare words.
    "remainders": Recipe("prgraph.features.remainders:Remainders", is_used=lambda s: False),
}
