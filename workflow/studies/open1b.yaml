title: The paper's models and the presets, on up to nearly a billion tokens of open text

corpora:
  open1b:
    label: Wikipedia + books
    genre: mixed
    include: [articles, simplewiki, wikinews, books]
  # Samples of whole articles and books. Each holds the smaller ones.
  part250m: {label: 25% sample, include: open1b, sample: 0.25}
  part100m: {label: 10% sample, include: open1b, sample: 0.1}
  part17m: {label: 1.7% sample, include: open1b, sample: 0.017}
  articles:
    label: Wikipedia
    genre: encyclopaedia
    files: list:articles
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
  books:
    label: Project Gutenberg books
    files: list:books
    format: gutenberg
    credit: Project Gutenberg's volunteers
    terms: Public domain in the United States, as far as the files say

dim: 100
models:
  sg: {params: {engine: tiled}}
  cbow: {params: {engine: tiled}}
  glove-best:
  sg-best:
  cbow-best:
vectors:
  glove-6B-50d: {released: glove.6B.50d, tables: [table2, table3, table4, table5, table6]}

analogy: google
similarity: [ws353, mc, rg, scws, rw, simlex]
ner:
  dim: 100  # the vectors of the other tables, where the paper trains 50-d ones
  others: [wikigold, ewt, btc]
sentences: stsb
classification: [sst2, trec]

experiments:
  seeds: {models: [svd-l, cbow, sg, glove], corpus: part17m, seed: [1, 2, 3]}
  engines: {models: [cbow, sg], corpus: part17m, params: {engine: [gensim, tiled]}}
  scale: {corpus: &sizes [part17m, part100m, part250m, open1b]}
  corpus: {models: glove, corpus: *sizes}
  vectors: {models: glove, params: {vectors: [word, context, sum]}}
  ner_negatives: {models: cbow, params: {negatives: [5, 10]}}
