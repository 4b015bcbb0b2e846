"""The settings of fine-tuning."""

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from stsbench.config.schema import Settings


class Tuning(Settings):
    epochs: PositiveInt
    learning_rate: PositiveFloat
    batch_size: PositiveInt = 32
    seed: NonNegativeInt = 0
