"""Text classification, from the mean of each text's word vectors."""
