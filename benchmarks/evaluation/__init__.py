"""Analogy and similarity sets, their scoring and its statistics."""
