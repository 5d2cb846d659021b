# Every study starts from these. The defaults of single values are in benchmarks/study/schema.py.
models: [svd, svd-s, svd-l, cbow, sg, glove]
analogy: [google]
similarity: [ws353, mc, rg, scws, rw]
experiments:
  table2: {}
  table3: {}
  table4: {}
