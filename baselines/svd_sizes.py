"""The memory that the SVD takes. A study's forecast reads this, and need not load the solver."""

BLOCK = 64  # vectors that the solver multiplies at once
BYTES_PER_CELL_IN_HAND = 80  # while a block of rows is read, cut and transformed


def solver_bytes(order: int, wanted: int) -> int:
    """The most that `leading_eigenvectors` holds at once: basis, result, blocks and the small problem."""
    size = min(order, basis_size(wanted) + BLOCK)
    return 8 * (order * (size + wanted + 6 * BLOCK) + 5 * size**2)


def basis_size(wanted: int) -> int:
    return 2 * wanted + 6 * BLOCK
