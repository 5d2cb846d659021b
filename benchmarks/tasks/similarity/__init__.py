"""Word similarity: how well cosines follow human ratings."""
