"""Sentence similarity, from the mean of each sentence's word vectors."""
