title: The paper's six models on 17M tokens of Wikipedia

corpora:
  wiki17m:
    label: Wikipedia
    genre: encyclopaedia
    files: list:enwiki/AA/*
    format: wikiextractor
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0
  part2m: {label: 10% sample, include: wiki17m, sample: 0.1}

models:
  sg: {params: {engine: tiled}}
  cbow: {params: {engine: tiled}}

ner:
  others: [wikigold, ewt, btc]

experiments:
  engines: {models: [cbow, sg], corpus: part2m, dim: 50, params: {engine: [gensim, tiled]}}
