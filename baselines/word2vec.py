"""Skip-gram and CBOW through gensim, on exactly the shared tokens and vocabulary."""

from typing import NamedTuple

import numpy as np

from glove_core.errors import GloveError
from glove_core.files.output import scratch_folder
from glove_core.machine.resources import usable_threads
from glove_core.progress import note
from glove_core.settings import Word2vecSettings
from glove_core.tokens import Tokens
from glove_core.vectors.vectors import Vectors

from .corpus_file import word_codes, write_corpus
from .word2vec_settings import EngineSettings


class Trained(NamedTuple):
    word: Vectors
    context: Vectors  # zeros under hierarchical softmax, which has no vector for a context


def train_word2vec(tokens: Tokens, settings: EngineSettings, threads: int) -> Trained:
    """Train with gensim. Its threads race on the weights, so a seed repeats exactly only on one thread.

    While it runs, a scratch file of five bytes a token lies beside the tokens.
    """
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec
    from threadpoolctl import threadpool_limits

    class AnnouncePass(CallbackAny2Vec):
        begun = 0

        def on_epoch_begin(self, model: Word2Vec) -> None:
            self.begun += 1
            note(f"pass {self.begun} of {epochs} over {tokens.kept:,} tokens; gensim is silent until it ends")

    epochs, sample = settings.epochs, settings.sample
    words, counts = tokens.vocabulary.words, tokens.vocabulary.counts
    if len(words) < 2:
        raise GloveError("word2vec needs two different words", "Use more text.", path=tokens.path)

    workers = usable_threads(threads)
    rate = Word2vecSettings(method=settings.architecture, eta=settings.eta).rate
    model = Word2Vec(
        sg=int(settings.architecture == "sg"),
        vector_size=settings.dim,
        window=settings.window,
        shrink_windows=True,
        hs=int(settings.hierarchical_softmax),
        negative=settings.negatives,
        ns_exponent=0.75,
        cbow_mean=1,
        sample=sample,
        alpha=rate,
        min_alpha=rate * 1e-4,
        min_count=1,
        sorted_vocab=0,
        seed=settings.seed % 2**32,
        workers=workers,
    )
    codes = word_codes(len(words))
    model.build_vocab_from_freq(dict(zip(codes, counts.clip(min=1).tolist(), strict=True)))

    with scratch_folder(tokens.path) as folder, threadpool_limits(1):
        size = write_corpus(tokens, folder / "corpus", workers, settings.seed)
        trained, read = model.train(
            corpus_file=str(folder / "corpus"),
            epochs=epochs,
            # A worker stops once it is past its share of these words, so the share is one word short.
            total_words=size.words - workers,
            # A worker lowers the learning rate by its own lines, over this number.
            total_examples=max(1, size.lines // workers),
            callbacks=[AnnouncePass()],
        )
    # Subsampling leaves words out at random, but every one must still have been read.
    if read != epochs * size.words or (not sample and trained != epochs * tokens.kept):
        raise GloveError(
            f"gensim read {read:,} of {epochs * size.words:,} padded words and trained on {trained:,} of "
            f"{epochs * tokens.kept:,} tokens",
            "Install gensim 4.4, whose reader this baseline is written for.",
        )

    rows = [model.wv.key_to_index[code] for code in codes]
    context = np.zeros_like(model.wv.vectors) if settings.hierarchical_softmax else model.syn1neg[rows]
    return Trained(Vectors(words, model.wv.vectors[rows]), Vectors(words, context))
