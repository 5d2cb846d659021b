# The models that a study can ask for by name.

# The paper's: the 2014 update rule, and one pass of word2vec without subsampling.
glove: {method: glove, label: GloVe, kind: paper}
sg: {method: word2vec, label: Skip-gram, kind: paper, params: {architecture: sg}}
cbow: {method: word2vec, label: CBOW, kind: paper, params: {architecture: cbow}, ner_params: {negatives: 5}}
svd: {method: svd, label: SVD, kind: paper}
svd-s: {method: svd, label: SVD-S, kind: paper, params: {transform: sqrt}}
svd-l: {method: svd, label: SVD-L, kind: paper, params: {transform: log}}

# Published settings, taken without a search: Levy, Goldberg and Dagan (2015), with word2vec's five passes.
sg-tuned:
  method: word2vec
  label: Skip-gram, 5 passes
  kind: tuned
  params: {architecture: sg, negatives: 15, sample: 1.0e-5, epochs: 5}
sg-tuned-sum:
  method: word2vec
  label: Skip-gram, 5 passes, w + c
  kind: tuned
  params: {architecture: sg, negatives: 15, sample: 1.0e-5, epochs: 5, vectors: sum}
ppmi-svd:
  method: svd
  label: PPMI-SVD
  kind: tuned
  params: {transform: ppmi, smoothing: 0.75, exponent: 0.5, columns: all}

# As Stanford's training script for its 2024 vectors has it.
glove-2020:
  method: glove
  label: GloVe, today's rule
  kind: tuned
  params: {update_rule: 2020, x_max: 10}

# As `glove fit` would train them on the study's corpus.
glove-best: {method: glove, label: "GloVe, preset", kind: tuned, params: {preset: best}}
sg-best: {method: word2vec, label: "Skip-gram, preset", kind: tuned, params: {architecture: sg, preset: best}}
cbow-best: {method: word2vec, label: "CBOW, preset", kind: tuned, params: {architecture: cbow, preset: best}}

# With its usual settings. It also has vectors for words that it has not seen.
fasttext: {method: fasttext, label: fastText}

# Search spaces, for a study that has a `selection`. Each starts from its preset and from its paper's settings.
# The amount of training is bounded so that each method's dearest trial takes about as long.
glove-selected:
  method: glove
  label: GloVe
  params: {update_rule: row, decay: 1, floor: 0.2}
  start:
    - {preset: best}
    - {update_rule: 2014, decay: 0, floor: 0}
  select:
    window: {from: 3, to: 40, log: true}
    weighting: [harmonic, flat]
    sample: {from: 2.0e-5, to: 1.0e-2, log: true}
    eta: {from: 0.05, to: 0.6, log: true}
    iterations: {from: 4, to: 50, log: true}
    x_max: {from: 1.5, to: 100, log: true}
    alpha: {from: 0.4, to: 1.2}
    l2: {from: 0.0005, to: 0.08, log: true}
    zeros: {from: 0, to: 2}
    vectors: [sum, word]
    whiten: {from: 0, to: 1}
sg-selected:
  method: word2vec
  label: Skip-gram
  params: {architecture: sg, engine: tiled}
  start: [{preset: best}, {}]
  select:
    window: {from: 2, to: 15, log: true}
    sample: {from: 5.0e-6, to: 1.0e-3, log: true}
    eta: {from: 0.01, to: 0.1, log: true}
    epochs: {from: 2, to: 14, log: true}
    negatives: {from: 2, to: 15, log: true}
    vectors: [word, sum]
    whiten: {from: 0, to: 1}
cbow-selected:
  method: word2vec
  label: CBOW
  params: {architecture: cbow, engine: tiled}
  start: [{preset: best}, {}]
  select:
    window: {from: 2, to: 15, log: true}
    sample: {from: 5.0e-6, to: 1.0e-3, log: true}
    eta: {from: 0.02, to: 0.2, log: true}
    epochs: {from: 2, to: 30, log: true}
    negatives: {from: 3, to: 60, log: true}
    vectors: [word, sum]
    whiten: {from: 0, to: 1}
ppmi-svd-selected:
  method: svd
  label: PPMI-SVD
  params: {transform: ppmi}
  start: {smoothing: 0.75, exponent: 0.5, columns: all}  # it has no preset
  select:
    window: {from: 1, to: 30, log: true}
    weighting: [harmonic, flat]
    sample: [0, 1.0e-5, 1.0e-4, 1.0e-3]
    smoothing: {from: 0.5, to: 1}
    exponent: {from: 0, to: 1}
    columns: [10000, 30000, all]
    whiten: {from: 0, to: 1}
