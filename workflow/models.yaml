# The models that a study can ask for by name.

# The paper's: the 2014 update rule, and one pass of word2vec without subsampling.
glove: {method: glove, label: GloVe, kind: paper}
sg: {method: word2vec, label: SG, kind: paper, params: {architecture: sg}}
cbow: {method: word2vec, label: CBOW, kind: paper, params: {architecture: cbow}, ner_params: {negatives: 5}}
svd: {method: svd, label: SVD, kind: paper}
svd-s: {method: svd, label: SVD-S, kind: paper, params: {transform: sqrt}}
svd-l: {method: svd, label: SVD-L, kind: paper, params: {transform: log}}

# Published settings, taken without a search: Levy, Goldberg and Dagan (2015), with word2vec's five passes.
sg-tuned:
  method: word2vec
  label: SG, tuned (w)
  kind: tuned
  params: {architecture: sg, negatives: 15, sample: 1.0e-5, epochs: 5}
sg-tuned-sum:
  method: word2vec
  label: SG, tuned (w + c)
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
