"""A layout as a config gives it."""

from collections.abc import Iterable

from pydantic import Field

from ntuple.configs.schema import Config
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.sources.functions import Function
from ntuple.sources.leaves import check_trust, features_of
from ntuple.store.store import Store


class FeatureConfig(Config):
    function: Function
    edges: tuple[int, ...] = ()


class LayoutConfig(Config):
    """Composition has already replaced `extends` by what it names."""

    tuples: list[list[str]] = Field(default_factory=list)
    hex_windows: bool = False
    features: dict[str, FeatureConfig] = Field(default_factory=dict)

    def build(self) -> Layout:
        return Layout(self.tuples, self.hex_windows, self._features())

    def own_features(self, store: Store) -> tuple[FunctionFeature, ...]:
        """Checked and compiled. A config that `resume` read from a store needs trust too."""
        features = self._features()
        check_trust(features, store, "The layout")
        return features

    def _features(self) -> tuple[FunctionFeature, ...]:
        return tuple(
            FunctionFeature(name, entry.edges, entry.function.build())
            for name, entry in sorted(self.features.items())
        )


def own_features(leaf: Leaf | None, more: Iterable[FunctionFeature]) -> tuple[FunctionFeature, ...]:
    """A leaf's, from its tables up, and some more. Of two with one name, the later counts."""
    features = features_of(leaf) if leaf else []
    return tuple({feature.name: feature for feature in (*features, *more)}.values())
