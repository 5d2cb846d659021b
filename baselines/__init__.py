"""The methods that a study compares. The names in `__all__` are public: they declare a method."""

from glove_core.fields import setting

from .method import Cost, Method, Size

__all__ = ["Cost", "Method", "Size", "setting"]
