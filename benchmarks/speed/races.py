"""word2vec against gensim, and GloVe's presets against its usual settings, in time and in quality."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from glove_core.files.output import scratch_folder
from glove_core.progress import say

from ..console_tables import plain_table
from ..tasks.registry import TASKS
from .contenders import BENCH, GLOVE, Setup, run, score, text_options

_USUAL_OPTIONS = "--update-rule 2020 --dim 100 --x-max 10 --iterations 15"
_FIVE_PASSES = "--dim 100 --negatives 5 --epochs 5 --sample 0.0001"
WORD2VEC = {
    "sg": ("sg", _FIVE_PASSES),
    "sg300": ("sg", "--dim 300 --negatives 10 --epochs 1 --sample 0"),
    "cbow": ("cbow", _FIVE_PASSES),
}
RACES = [*WORD2VEC, "fast", "best"]


@dataclass
class Runner:
    command: list[object] = field(repr=False)
    seconds: list[float] = field(default_factory=list)  # of the whole process, for each seed
    msr: list[float] = field(default_factory=list)
    men: list[float] = field(default_factory=list)

    @property
    def quality(self) -> float:
        return mean(self.msr + self.men)


@dataclass(frozen=True)
class Race:
    options: str
    ours: Runner
    peer_name: str
    peer: Runner

    @property
    def ratio(self) -> float:
        return mean(self.peer.seconds) / mean(self.ours.seconds)


def run_races(setup: Setup, names: Sequence[str], seeds: int, earlier: Path | None) -> list[Race]:
    """Time and score both sides of each race.

    word2vec starts from token ids, and GloVe from the text. `earlier` is another release's `glove`.
    """
    msr, men = TASKS["analogy"].locate("msr"), TASKS["similarity"].locate("men")
    text, window = [setup.corpus, *text_options(setup)], ["--window", setup.window]
    usual = Runner(
        [*([earlier.absolute()] if earlier else GLOVE), "fit", *text, *window, *_USUAL_OPTIONS.split()]
    )
    races = []
    for name in names:
        if name in WORD2VEC:
            method, options = WORD2VEC[name]
            shared = ["tokens", *options.split(), *window]
            ours = Runner([*GLOVE, "train", *shared, "--method", method, "--preset", "classic"])
            gensim = Runner([*BENCH, "step", "word2vec", *shared, "--architecture", method])
            races.append(Race(f"--method {method} {options}", ours, "gensim", gensim))
        else:
            options = f"--preset {name} --dim 100"
            peer_name = f"{_USUAL_OPTIONS} in the earlier release" if earlier else _USUAL_OPTIONS
            races.append(Race(options, Runner([*GLOVE, "fit", *text, *options.split()]), peer_name, usual))

    runners = {id(runner): runner for race in races for runner in (race.ours, race.peer)}.values()
    with scratch_folder(Path("speed")) as folder:
        # Kernels compile once for each installation, so a run on a few words comes first, off the clock.
        (folder / "few.txt").write_text("".join(f"a{n} b c{n}\n" for n in range(500)) * setup.min_count)
        for corpus, rounds in (("few.txt", [0]), (setup.corpus, range(1, seeds + 1))):
            run([*GLOVE, "encode", corpus, "-o", "tokens", *text_options(setup)], folder)
            for seed in rounds:
                for runner in runners:
                    command = [corpus if word is setup.corpus else word for word in runner.command]
                    command += ["-o", "vectors.glove", "--seed", seed, "--threads", setup.threads]
                    seconds = run(command, folder).seconds
                    if seed:
                        runner.seconds.append(seconds)
                        runner.msr.append(score(folder / "vectors.glove", "analogy", "msr", msr) or 0)
                        runner.men.append(score(folder / "vectors.glove", "similarity", "men", men) or 0)
                        say(f"MSR {runner.msr[-1]:.1f}, MEN {runner.men[-1]:.1f}")
    return races


def race_figures(races: Sequence[Race]) -> list[dict[str, object]]:
    def figures(runner: Runner) -> dict[str, object]:
        return {"seconds": runner.seconds, "msr": runner.msr, "men": runner.men, "quality": runner.quality}

    return [
        {"options": race.options, "against": race.peer_name, "ratio": race.ratio}
        | {"ours": figures(race.ours), "peer": figures(race.peer)}
        for race in races
    ]


def race_table(races: Sequence[Race]) -> str:
    def cells(runner: Runner) -> list[str]:
        quality = f"{runner.quality:.1f} ({mean(runner.msr):.1f}, {mean(runner.men):.1f})"
        return [f"{mean(runner.seconds):.1f}", quality]

    quality = "quality (MSR, MEN)"
    header = ["options", "seconds", quality, "against", "seconds", quality, "times as fast"]
    rows = [[r.options, *cells(r.ours), r.peer_name, *cells(r.peer), f"{r.ratio:.1f}"] for r in races]
    return plain_table(header, rows, markdown=True)
