"""What can be fetched. `catalogue.json` pins each resource by commit or version, and by SHA-256."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from stsbench.storage import digest


@dataclass(frozen=True)
class Resource:
    name: str
    description: str
    terms: str
    host: Literal["github", "huggingface", "conda-forge"]
    # OWNER/REPO/COMMIT/FOLDER on GitHub, OWNER/REPO/resolve/COMMIT on Hugging Face, or a conda spec.
    location: str
    # SHA-256 by file name. With `archive`, these are the zip's members; for conda, the package itself.
    files: dict[str, str] = field(hash=False)
    megabytes: float
    archive: str | None = None
    # Corpora go to the data folder. The rest may be needed to score, and goes to the user's cache.
    corpus: bool = False

    @property
    def pin(self) -> str:
        return digest(self.files)


@cache
def catalogue() -> dict[str, Resource]:
    entries = json.loads(Path(__file__).with_name("catalogue.json").read_bytes())
    return {name: Resource(name=name, **entry) for name, entry in entries.items()}
