"""The tagger's settings. docs/ner.md says how the defaults were chosen."""

from pydantic import BaseModel, Field


class NerSettings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    size: float = Field(default=1.0, gt=0, description="greatest length of a whitened vector")
    c2: float = Field(default=0.2, gt=0, description="weight of the L2 penalty")
    iterations: int = Field(default=50, ge=1, description="iterations of L-BFGS")
