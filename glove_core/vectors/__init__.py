"""The Vectors class, its files and its queries."""

from .vectors import Vectors  # pickles of release 1.0 name it here

__all__ = ["Vectors"]
