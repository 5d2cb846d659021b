"""What to train: the options that were given, and a preset's choices for those that were left out."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from .errors import GloveError
from .fields import Settings, as_flags, declared, setting
from .limits import check_range
from .presets import CorpusSize, Preset, preset_settings
from .progress import say
from .settings import (
    ROW_RULE_ONLY,
    CountSettings,
    MethodName,
    StartSettings,
    TrainerSettings,
    TrainSettings,
    Whitening,
    WhiteningSettings,
    Word2vecSettings,
)

if TYPE_CHECKING:
    from .tokens import Tokens
    from .train.anchoring import Start

Group = TypeVar("Group")
_ANY_SIZE = CorpusSize(1, 1, 1, 0)
# The options that apply to each method. The last group is what its trainer takes.
_GROUPS: dict[MethodName, tuple[type, ...]] = {
    "glove": (StartSettings, WhiteningSettings, CountSettings, TrainSettings),
    "sg": (WhiteningSettings, Word2vecSettings),
    "cbow": (WhiteningSettings, Word2vecSettings),
}


@dataclass(frozen=True)
class Choice(Settings):
    method: MethodName = setting("glove", "GloVe, or word2vec's Skip-gram or CBOW.")
    preset: Preset | None = setting(
        None,
        "best and fast choose the settings that you leave out, to suit the corpus. "
        "classic takes the original tools' settings, which are the defaults shown below.",
        unset="best; classic for counts, with --init, and with --update-rule 2014 or 2020",
    )


class TrainingOptions:
    """A method and its settings. `spread` passes only those that were given, since the defaults vary."""

    GROUPS = Choice, CountSettings, TrainSettings, StartSettings, Word2vecSettings, WhiteningSettings

    def __init__(self, **given: Any) -> None:
        self._given = given
        choice = self._made(Choice)
        self._method = choice.method
        self.reads_counts = CountSettings in _GROUPS[self._method]
        self._wants_stanford_s_rule = str(given.get("update_rule")) in ("2014", "2020")
        # The other presets fit a small corpus so closely that nothing of the starting vectors would be left.
        wants_classic = self._wants_stanford_s_rule or given.get("init") is not None
        self.preset: Preset = choice.preset or ("classic" if wants_classic else "best")
        for name in given.keys() - _option_names(self._method):
            if given[name] is not None:
                owners = " and ".join(method for method in _GROUPS if name in _option_names(method))
                raise GloveError(
                    f"{name} does not apply to the method {self._method}", f"It belongs to {owners}."
                )
        self.init = given.get("init")
        self.start = self._start()
        self._choose(_ANY_SIZE)  # refuses an impossible value before the corpus is read

    def fit_to(
        self, tokens: "Tokens", *, keeps_checkpoint: bool = False, names_vectors: bool = False
    ) -> None:
        """Sets `counting`, `training` and `whitening` for this corpus, and says what the preset chose."""
        decay = self._given.get("decay")
        steady = keeps_checkpoint if decay is None else decay == 0
        chosen = self._choose(CorpusSize.of(tokens), steady, names_vectors)
        if chosen:
            flags = [flag for group in _GROUPS[self._method] for flag in as_flags(group, chosen)]
            say(f"the preset {self.preset} chose {' '.join(flags)}")

    def settings_for(self, size: CorpusSize) -> dict[str, Any]:
        """Every setting that a corpus of this size would be trained with."""
        self._choose(size, steady=self._given.get("decay") == 0)
        counting = asdict(self.counting) if self.reads_counts else {}
        return counting | asdict(self.training) | {"whiten": self.whitening.usual}

    def fit_to_counts(self) -> None:
        """Sets `training` for finished counts. It refuses a preset, which chooses the counting too."""
        if self._given.get("preset") not in (None, "classic"):
            raise GloveError(
                f"the preset {self.preset} also chooses how to count, and these are finished counts",
                "Give the output of `glove encode` instead, or leave out the preset.",
            )
        if counting := self._given.keys() & declared(CountSettings):
            raise GloveError(
                f"{min(counting)} does not apply to finished counts", "Give it to `glove count`."
            )
        self.preset = "classic"
        self._choose(_ANY_SIZE)

    def _choose(self, size: CorpusSize, steady: bool = False, names_vectors: bool = False) -> dict[str, Any]:
        dim = check_range("dim", self._given.get("dim", TrainSettings.dim), 1)
        chosen = preset_settings(self.preset, self._method, size, dim, steady=steady)
        if self._wants_stanford_s_rule:
            chosen = {name: value for name, value in chosen.items() if name not in ROW_RULE_ONLY}
        if names_vectors:
            chosen.pop("whiten", None)
        chosen = {name: value for name, value in chosen.items() if self._given.get(name) is None}
        self.counting = self._made(CountSettings, chosen)
        self.training: TrainerSettings = self._made(_GROUPS[self._method][-1], chosen)
        power = self._made(WhiteningSettings, chosen).whiten
        self.whitening = Whitening(usual=power, named=0 if "whiten" in chosen else power)
        return chosen

    def _start(self) -> "Start | None":
        anchor = self._made(StartSettings, {"init": None}).anchor
        if self.init is None:
            if anchor:
                raise GloveError("anchor needs init", "Name the vectors to start from.")
            return None
        from .train.anchoring import Start
        from .vectors.files import read_vectors
        from .vectors.vectors import Vectors

        vectors = self.init if isinstance(self.init, Vectors) else read_vectors(self.init)
        if check_range("dim", self._given.setdefault("dim", vectors.dim), 1) != vectors.dim:
            raise GloveError(f"the starting vectors have {vectors.dim} dimensions", "Leave out dim.")
        return Start(vectors, anchor)

    def _made(self, group: type[Group], chosen: dict[str, Any] | None = None) -> Group:
        values = self._given | (chosen or {})
        return group(**{name: values[name] for name in declared(group) if name in values})


def _option_names(method: MethodName) -> set[str]:
    return {name for group in (Choice, *_GROUPS[method]) for name in declared(group)}
