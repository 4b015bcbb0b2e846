"""The shape of a run file. The names in it are resolved by the pipeline."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """A strict, hashable block of a config."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Preprocess(Settings):
    """How sentences are rewritten before they are annotated (DTSim, section 2)."""

    split_hyphens: bool = False
    normalise_words: bool = False
    extra_words: dict[str, str] = {}
