title: The GloVe paper in full

# The paper names no dump dates and no crawl. docs/data.md says how these differ from its corpora.
main_corpus: wiki-news
corpora:
  wiki2010:
    label: Wikipedia 2010
    genre: encyclopaedia
    paper_name: Wiki2010
    files:
      at: https://dumps.wikimedia.org/archive/2010/2010-11/enwiki/20101011/enwiki-20101011-pages-articles.xml.bz2
      about: 6.2G
    format: mediawiki
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0
  wiki2014:
    label: Wikipedia, November 2014
    genre: encyclopaedia
    paper_name: Wiki2014
    files:
      at: https://archive.org/download/enwiki-20141106/enwiki-20141106-pages-articles.xml.bz2
      about: 10.5G
    format: mediawiki
    credit: Wikipedia contributors
    terms: CC BY-SA 3.0
  gigaword:
    label: Gigaword 5
    genre: news
    paper_name: Gigaword5
    files: []  # a licence holder's gigaword_eng_5/data
    format: gigaword
    stand_in: newscrawl
    credit: Parker, Graff, Kong, Chen and Maeda (2011), LDC2011T07
    terms: LDC licence; no redistribution
  newscrawl:
    label: WMT News Crawl
    genre: news
    files:
      - {at: "https://data.statmt.org/news-crawl/en/news.2007.en.shuffled.deduped.gz", about: 176M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2008.en.shuffled.deduped.gz", about: 609M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2009.en.shuffled.deduped.gz", about: 741M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2010.en.shuffled.deduped.gz", about: 367M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2011.en.shuffled.deduped.gz", about: 714M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2012.en.shuffled.deduped.gz", about: 724M}
      - {at: "https://data.statmt.org/news-crawl/en/news.2013.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2014.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2015.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2016.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2017.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2018.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2019.en.shuffled.deduped.gz", about: 1.2G}
      - {at: "https://data.statmt.org/news-crawl/en/news.2020.en.shuffled.deduped.gz", about: 1.2G}
    format: text
    max_tokens: 4.3B
    credit: The Conference on Machine Translation (WMT)
    terms: News text, offered for research; no licence found
  wiki-news:
    genre: mixed
    paper_name: Gigaword5+Wiki2014
    include: [wiki2014, gigaword]
  commoncrawl:
    label: Common Crawl, May 2024 (stand-in)
    genre: web
    paper_name: CommonCrawl
    crawl:
      listing:
        at: https://data.commoncrawl.org/crawl-data/CC-MAIN-2024-22/wet.paths.gz
        terms: Common Crawl's terms of use
      files: 7000
    format: wet
    drop_repeated_lines: true
    max_tokens: 42B
    max_vocab: 2M
    credit: Common Crawl
    terms: Common Crawl's terms of use

# The paper's six, with word2vec on tiles, and each method with better settings.
models:
  sg: {params: {engine: tiled}}
  cbow: {params: {engine: tiled}}
  ppmi-svd:
  sg-tuned: {params: {engine: tiled}}
  sg-tuned-sum: {params: {engine: tiled}}
  glove-2020:
  glove-best:
  sg-best:
  cbow-best:
vectors:
  cbow-100B: {released: word2vec-google-news-300, tables: table3}

analogy: google
similarity: [ws353, mc, rg, scws, rw, simlex]
ner:
  others: [wikigold, ewt, btc]
sentences: stsb
classification: [sst2, trec]

# Without subsampling, CBOW can use two threads. Alone on two cores, Figure 4's runs would take days.
timing_threads: 2
timed_alone: false
experiments:
  table2:
    - {}
    - {models: glove, corpus: wiki2014, dim: [100, 300]}
    - {models: [svd-l, glove], corpus: commoncrawl}
  table3:
    - {}
    - {models: [svd-l, glove], corpus: commoncrawl}
  seeds: {models: [svd-l, cbow, sg, glove], corpus: wiki2014, dim: 100, seed: [1, 2, 3]}
  dimension: {models: glove, dim: [25, 50, 100, 200, 300, 600]}
  window: {models: glove, dim: 100, window: [2, 4, 6, 8, 10], symmetric: [true, false]}
  corpus: {models: glove, corpus: [wiki2010, wiki2014, gigaword, wiki-news, commoncrawl]}
  iterations: {models: glove, params: {iterations: [1, 2, 3, 4, 5, 10, 15, 20, 25, 50, 75, 100]}}
  negatives:
    - {models: cbow, params: {negatives: [1, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50]}}
    - {models: sg, params: {negatives: [1, 2, 3, 4, 5, 6, 7, 10, 12, 15, 20]}}
  # The paper varied only the negatives. These have word2vec's usual settings, and go over the text again.
  passes: {models: [cbow, sg], params: {negatives: 5, sample: 1.0e-4, epochs: [1, 2, 4]}}
  alpha: {models: glove, dim: 100, params: {alpha: [0.75, 1]}}
  x_max: {models: glove, dim: 100, params: {x_max: [10, 100, 1000]}}
  vectors: {models: glove, params: {vectors: [word, context, sum]}}
  engines: {models: [cbow, sg], corpus: wiki2010, dim: 100, params: {engine: [gensim, tiled]}}
  # The paper gives no size for this claim. At this one, `engines` has the other half of each pair.
  softmax: {models: [cbow, sg], corpus: wiki2010, dim: 100, params: {engine: gensim, hierarchical_softmax: [false, true]}}
  scale: {models: [svd-l, glove], corpus: [wiki-news, commoncrawl]}
  ner_negatives: {models: cbow, params: {negatives: [5, 10]}}
