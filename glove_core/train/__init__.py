"""From counts or tokens to a model: GloVe, Skip-gram or CBOW."""
