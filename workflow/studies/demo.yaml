title: Demo on the text that comes with gensim
findings: false

corpora:
  wiki-news:
    include: [wiki, news]
    genre: mixed
  wiki:
    label: Wikipedia sample
    genre: encyclopaedia
    files: package:gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2
    format: mediawiki
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0
  news:
    label: Lee news corpus
    genre: news
    files: package:gensim/test/test_data/lee_background.cor
    credit: Lee, Pincombe and Welsh (2005)
    terms: As distributed with gensim

min_count: 10
dim: 50
window: 5
timing_threads: 2
models:
  glove: {params: {iterations: 25}}
  ppmi-svd:
  # What `glove fit` would train. The paper's settings need far more text.
  glove-best:
  sg-best:
  cbow-best:

analogy:
  - {name: google, file: "package:gensim/test/test_data/questions-words.txt"}
similarity:
  - {name: ws353, file: "package:gensim/test/test_data/wordsim353.tsv"}
  - {name: mc, unavailable: &offline "not in the offline demo"}
  - {name: rg, unavailable: *offline}
  - {name: scws, unavailable: *offline}
  - {name: rw, unavailable: *offline}
  - {name: simlex, file: "package:gensim/test/test_data/simlex999.txt"}
ner:
  name: model-labelled sample
  train: package:glove_benchmarks/ner/sample/train.conll
  dev: package:glove_benchmarks/ner/sample/dev.conll
  test: package:glove_benchmarks/ner/sample/test.conll

table1:
  targets: [war, language]
  probes: [civil, spoken, the, which]

experiments:
  table4: {models: [svd, svd-s, svd-l, cbow, sg, glove]}
  seeds: {models: glove, seed: [1, 2]}
  dimension: {models: glove, dim: [10, 50]}
  window: {models: glove, window: [2, 5], symmetric: [true, false]}
  corpus: {models: glove, corpus: [news, wiki-news]}
  iterations: {models: glove, params: {iterations: [2, 10, 25]}}
  negatives: {models: [cbow, sg], params: {negatives: [1, 5]}}
