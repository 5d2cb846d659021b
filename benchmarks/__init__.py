"""Evaluation, study planning and reporting."""
