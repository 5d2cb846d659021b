"""The search for a model's settings: where it looks, what it tries next, and which trial wins."""
