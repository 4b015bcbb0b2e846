"""The shape of a run file. The names in it are resolved by the pipeline."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    Tag,
    field_validator,
)

Device = Literal["cpu", "cuda"]

DEFAULT_SUBSET = "default"


class Settings(BaseModel):
    """A strict, immutable block of a config."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True, defer_build=True
    )


class Preprocess(Settings):
    """How sentences are rewritten before features see them."""

    # The task's baseline is defined on the corpora's own characters, curly quotes and all.
    verbatim_corpora: bool = False
    split_hyphens: bool = False
    normalise_words: bool = False
    extra_words: dict[Annotated[str, Field(min_length=1)], str] = Field(default_factory=dict)


class LabelledFile(Settings):
    file: str
    name: str | None = Field(default=None, max_length=100, pattern=r"^\w[\w.\- ]*(/\w[\w.\- ]*)?$")
    scale: tuple[float, float] | None = None  # 0 to 5
    columns: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    @field_validator("columns", mode="before")
    @classmethod
    def _joined(cls, columns: Any) -> Any:
        return ",".join(map(str, columns)) if isinstance(columns, list) else columns

    @field_validator("scale")
    @classmethod
    def _rising(cls, scale: tuple[float, float] | None) -> tuple[float, float] | None:
        if scale and scale[0] >= scale[1]:
            raise ValueError("give the lowest label and then the highest, as in [1, 10]")
        return scale


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list) else [value]


def _entry_kind(entry: Any) -> str:
    return "(name)" if isinstance(entry, str) else "(file)"


Entry = Annotated[
    Annotated[str, Tag("(name)")] | Annotated[LabelledFile, Tag("(file)")], Discriminator(_entry_kind)
]
Entries = Annotated[list[Entry], BeforeValidator(_listed)]


class Subset(Settings):
    include: Entries
    exclude: Annotated[list[str], BeforeValidator(_listed)] = []


class _Fitted(Settings):
    standardise: bool = False
    calibrate_on: Literal["subset", "default"] = "subset"
    select: Literal["all", "correlation"] = "all"
    best_column_of: list[str] = Field(default_factory=list)


class Ridge(_Fitted):
    type: Literal["ridge"] = "ridge"
    alpha: NonNegativeFloat | Literal["cv"] = "cv"


class Svr(_Fitted):
    type: Literal["svr"]
    c: PositiveFloat = 1
    epsilon: NonNegativeFloat = 0.1
    gamma: PositiveFloat | None = None  # 1 / columns


class Mean(Settings):
    """Five times a weighted mean of the columns. Nothing is fitted."""

    type: Literal["mean"]
    weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)


Model = Ridge | Svr | Mean


class Distil(Settings):
    """Further training pairs, scored by another run."""

    teacher: str
    wordnet_examples: NonNegativeInt = 0
    neighbours: NonNegativeInt = 0
    minimal_pairs: NonNegativeInt = 0
    questions: NonNegativeInt = 0
    seed: NonNegativeInt = 0


def _feature(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {name: {} if settings is None else settings for name, settings in entry.items()}
    return {entry: {}} if isinstance(entry, str) else entry


def _subset(value: Any) -> Any:
    return value if isinstance(value, dict) and "file" not in value else {"include": value}


class RunConfig(Settings):
    description: Annotated[str, BeforeValidator(lambda text: "" if text is None else text)] = ""
    name: str | None = Field(default=None, max_length=100, pattern=r"^\w[\w.\-]*$")
    preprocess: Preprocess = Field(default_factory=Preprocess)
    features: list[
        Annotated[dict[str, dict[str, Any]], BeforeValidator(_feature), Field(min_length=1, max_length=1)]
    ] = Field(min_length=1)
    model: Model = Field(default_factory=Ridge, discriminator="type")
    train: dict[str, Annotated[Subset, BeforeValidator(_subset)]] = Field(default_factory=dict)
    distil: Distil | None = None
    test: Entries = []
    drop_overlap: Literal["pairs", "sentences", "none"] = "pairs"
    published: dict[str, float] = Field(default_factory=dict)

    @field_validator("model", mode="before")
    @classmethod
    def _ridge_unless_named(cls, model: Any) -> Any:
        return {"type": "ridge", **model} if isinstance(model, dict) else model

    @field_validator("train", mode="before")
    @classmethod
    def _one_subset(cls, train: Any) -> Any:
        """A list of datasets by itself is the default subset."""
        if isinstance(train, dict) and not {"include", "file"} & train.keys():
            return train
        return {DEFAULT_SUBSET: train} if train else {}
