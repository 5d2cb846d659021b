title: text8, with the settings of Stanford's demo

corpora:
  text8:
    genre: encyclopaedia
    files:
      at: https://mattmahoney.net/dc/text8.zip
      sha256: a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232
      size: 31344016
    format: text
    credit: Wikipedia contributors, prepared by Matt Mahoney
    terms: Those of Wikipedia
  start: {label: its first 2M tokens, include: text8, max_tokens: 2M}

tokenizer: whitespace
dim: 50
window: 15
models:
  sg: {params: {engine: tiled}}
  cbow: {params: {engine: tiled}}
  glove: {params: {iterations: 15, x_max: 10}}
  glove-2020: {params: {iterations: 15}}

ner:
  others: [wikigold, ewt, btc]

experiments:
  engines: {models: [cbow, sg], corpus: start, params: {engine: [gensim, tiled]}}
