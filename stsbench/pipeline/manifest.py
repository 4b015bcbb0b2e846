"""`run.json`: a run folder's format version and provenance."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from stsbench.errors import UserError

FORMAT = 1
MANIFEST = "run.json"
CONFIG = "config.yaml"


class Manifest(BaseModel):
    format: int
    stsbench: str
    fingerprint: str
    config_path: str  # relative to the run folder, or "bundled:NAME"
    models: dict[str, int] = Field(min_length=1)  # each subset's folder under models/
    training: dict[str, Any]
    sources: dict[str, str]
    libraries: dict[str, str]


def is_run_folder(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> Manifest:
    try:
        values = json.loads((folder / MANIFEST).read_bytes())
        if values["format"] > FORMAT:
            raise UserError(
                f"{folder} has run format {values['format']}, and this stsbench reads up to "
                f"format {FORMAT}. Upgrade stsbench."
            )
        return Manifest.model_validate(values)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{folder / MANIFEST} is damaged. Copy the run folder again, or remove it and train again."
        ) from error
