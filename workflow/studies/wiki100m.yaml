title: Every table and figure on 100M tokens of Wikipedia, Simple English Wikipedia and Wikinews

corpora:
  wiki100m:
    label: Wikipedia + Simple + Wikinews
    genre: mixed
    include: [enwiki, simplewiki, wikinews]
  # Samples of whole documents. Each holds the smaller ones.
  part41m: {label: 41% sample, include: wiki100m, sample: 0.41}
  part17m: {label: 17% sample, include: wiki100m, sample: 0.17}
  part7m: {label: 7% sample, include: wiki100m, sample: 0.07}
  enwiki7m: {label: "Wikipedia, as large as Wikinews", include: enwiki, sample: 0.089}
  enwiki:
    label: Wikipedia
    genre: encyclopaedia
    files: list:enwiki
    format: wikiextractor
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0
  simplewiki:
    label: Simple English Wikipedia
    genre: encyclopaedia
    files: list:simplewiki
    format: wikiextractor
    credit: Simple English Wikipedia contributors
    terms: CC BY-SA 3.0
  wikinews:
    label: Wikinews
    genre: news
    files: list:wikinews
    format: wikiextractor
    credit: Wikinews contributors
    terms: CC BY 2.5
    caveat: About a quarter of Wikinews's paragraphs lack words, mostly names, that its extractor dropped.

models:
  sg: {params: {engine: tiled}}
  cbow: {params: {engine: tiled}}
  ppmi-svd:  # for claim 11
  fasttext: {label: "fastText, not tuned"}
  glove-selected:
  sg-selected:
  cbow-selected:
  ppmi-svd-selected:
vectors:
  glove-6B-50d: {released: glove.6B.50d, tables: [table2, table3, table4, table5, table6]}

selection:
  analogy: [msr, bats, places]
  similarity: [men, simverb, mturk771]
  trials: 30
  corpus: part17m
  dim: 100
  final_trials: 6
analogy: google
similarity: [ws353, mc, rg, scws, rw, simlex]
ner:
  others: [wikigold, ewt, btc]
sentences: stsb
classification: [sst2, trec]

timing_threads: 2
experiments:
  table2: &rows
    - {without: fasttext}  # with one seed
    - {models: fasttext, dim: 100, window: 5}  # its usual ones. At 300 dimensions it would take hours more
    - {models: [glove, glove-selected, sg-selected, cbow-selected, ppmi-svd-selected], seed: [1, 2, 3]}
  table3: *rows
  table4: *rows
  table5: *rows
  table6: *rows
  seeds: {models: [svd-l, cbow, sg, glove], corpus: part17m, dim: 100, seed: [1, 2, 3]}
  dimension: {models: glove, corpus: part17m, dim: [25, 50, 100, 200, 300, 600]}
  window: {models: glove, corpus: part17m, dim: 100, window: [2, 4, 6, 8, 10], symmetric: [true, false]}
  corpus: {models: glove, dim: 100, corpus: [part7m, part17m, part41m, wiki100m, enwiki7m, wikinews]}
  iterations: {models: glove, corpus: part17m, params: {iterations: [3, 5, 10, 15, 25, 50, 75, 100]}}
  negatives:
    - {models: cbow, corpus: part17m, params: {negatives: [1, 5, 10, 20, 50]}}
    - {models: sg, corpus: part17m, params: {negatives: [1, 5, 10, 20]}}
  # The paper varied only the negatives. These have word2vec's usual settings, and go over the text again.
  passes: {models: [cbow, sg], corpus: part17m, params: {negatives: 5, sample: 1.0e-4, epochs: [1, 2, 5, 10]}}
  alpha: {models: glove, corpus: part17m, dim: 100, params: {alpha: [0.75, 1]}}
  x_max: {models: glove, corpus: part17m, dim: 100, params: {x_max: [10, 100, 1000]}}
  vectors: {models: glove, params: {vectors: [word, context, sum]}}
  engines: {models: [cbow, sg], corpus: part17m, dim: 100, params: {engine: [gensim, tiled]}}
  softmax: {models: [cbow, sg], corpus: part17m, dim: 100, params: {engine: gensim, hierarchical_softmax: [false, true]}}
  scale: {models: [svd-l, glove], corpus: [part17m, wiki100m]}
  ner_negatives: {models: cbow, params: {negatives: [5, 10]}}
