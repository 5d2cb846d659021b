title: The paper's six models on 17M tokens of Wikipedia

corpora:
  wiki17m:
    label: Wikipedia
    genre: encyclopaedia
    files: list:enwiki/AA/*
    format: wikiextractor
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0

ner:
  others: [wikigold, ewt, btc]
