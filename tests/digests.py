"""Prints digests of tokens, counts and vectors. It needs no pytest, so it also runs under an emulator."""

import hashlib
import json
import random
import tempfile
from pathlib import Path

from glove_core.count.counting import count
from glove_core.encode.corpus import encode_corpus
from glove_core.machine.simd import fastest_lanes
from glove_core.settings import (
    CountSettings,
    Machine,
    TextSettings,
    TrainSettings,
    VocabularySettings,
    Word2vecSettings,
)
from glove_core.train.anchoring import Start
from glove_core.train.training import train
from glove_core.vectors.whitening import whiten

# The dimensions end in the first and in the second half of 16 lanes.
MODELS = {
    "2014": TrainSettings(50, 3, x_max=10, update_rule="2014"),
    "2020": TrainSettings(27, 3, x_max=2, alpha=0.6, eta=0.15, target="log1p"),
    "row": TrainSettings(35, 3, x_max=10, eta=0.2, update_rule="row", floor=0.4, decay=1, l2=0.01),
    "zeros": TrainSettings(35, 3, x_max=10, eta=0.2, update_rule="row", floor=0.4, zeros=0.6),
    "sg": Word2vecSettings(dim=40, epochs=2, sample=1e-3, negatives=12),
    "cbow": Word2vecSettings(dim=44, epochs=2, sample=1e-3, method="cbow"),
}


def text():
    draws = random.Random(0)
    return "".join(
        " ".join(
            f"w{draws.randrange(1, 60) * draws.randrange(1, 30) // draws.randrange(1, 40)}"
            for _ in range(line % 40)
        )
        + ".\n"
        for line in range(800)
    )


def digests(folder, lanes):
    (folder / "text.txt").write_text(text())
    cuts, machine = VocabularySettings(min_count=2), Machine(2)
    tokens = encode_corpus(
        folder / "text.txt", folder / "tokens", TextSettings(encoding="utf-8"), cuts, machine
    )
    counts = count(tokens, folder / "counts", CountSettings(sample=1e-3), machine)
    models = {
        name: train(counts if isinstance(settings, TrainSettings) else tokens, settings, lanes=lanes)
        for name, settings in MODELS.items()
    }
    start = Start(models["2014"].vectors(), anchor=0.5)
    models["anchored"] = train(counts, MODELS["2014"], start=start, lanes=lanes)
    contents = {name: (folder / name).read_bytes() for name in ("tokens", "counts")}
    contents |= {name: model.vectors("all").matrix.tobytes() for name, model in models.items()}
    whitened = models["sg"].vectors().matrix.copy()
    whiten(whitened, tokens.vocabulary.counts, 0.6)
    contents["whitened"] = whitened.tobytes()
    return {name: hashlib.sha256(content).hexdigest()[:16] for name, content in contents.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(digests(Path(scratch), fastest_lanes())))
