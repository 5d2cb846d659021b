"""Limits on input, set above what real users bring. docs/formats.md lists them."""

MAX_TOKEN_BYTES = 1000
MAX_DIM = 10_000
MAX_WINDOW = 1000
MAX_VOCABULARY = 1 << 26
MAX_RECORD_BYTES = 256 << 20
MAX_NESTING = 100
