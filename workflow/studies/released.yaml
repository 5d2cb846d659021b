title: Stanford's and Google's released vectors

vectors:
  glove-6B-50d: {released: glove.6B.50d, tables: [table2, table4]}
  glove-6B-100d: {released: glove.6B.100d, tables: table2}
  glove-6B-300d: {released: glove.6B.300d}
  glove-42B-300d: {released: glove.42B.300d}
  cbow-100B: {released: word2vec-google-news-300}

ner:
  others: [wikigold, ewt, btc]
