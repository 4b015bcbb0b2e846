"""The lines of a text file, which may be gzipped."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stsbench.errors import UserError, line_error

MAX_ROW_CHARACTERS = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")
_FENCE = re.compile(r"```\w*[\r\n]*")
_FIX = "Save the file as UTF-8, or name its encoding, as in --encoding cp1251."


def oversized(name: str, line: int) -> UserError:
    return line_error(
        name, line, f"the row is over the limit of {MAX_ROW_CHARACTERS:,} characters. Shorten or remove it."
    )


class TextFile:
    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self._path, self.name = path, name
        self.encoding = encoding or self._encoding()

    def lines(self) -> Iterator[str]:
        """Each line with its ending. Only CR and LF end a line."""
        number = 0
        with self._open() as file:
            try:
                text = io.TextIOWrapper(file, self.encoding, "surrogateescape", newline="")
                while line := text.readline(MAX_ROW_CHARACTERS + 1):
                    number += 1
                    if len(line) > MAX_ROW_CHARACTERS:
                        raise oversized(self.name, number)
                    if not line.isascii() and _UNDECODED.search(line):
                        raise line_error(self.name, number, f"this is not {self.encoding} text. {_FIX}")
                    if number == 1 and "\0\0" not in line and line.count("\0") > len(line) // 3:
                        raise line_error(
                            self.name,
                            number,
                            "this looks like UTF-16. Add --encoding utf-16-le or utf-16-be.",
                        )
                    if number == 1:
                        line = line.removeprefix("\ufeff")
                        fenced = bool(_FENCE.fullmatch(line))  # pasted from Markdown
                    yield "\n" if fenced and _FENCE.fullmatch(line) else line
            except UnicodeError as error:
                raise UserError(
                    f"{self.name} is not {self.encoding} text after line {number}. {_FIX}"
                ) from error
            except (LookupError, ValueError) as error:
                raise UserError(
                    f"--encoding {self.encoding} is not a text encoding. Try utf-8 or cp1252."
                ) from error

    def _encoding(self) -> str:
        # A bounded sample keeps memory flat. ASCII is the same in every candidate, so it is passed over.
        with self._open() as file:
            while (sample := file.read(_SAMPLE_BYTES)).isascii():
                if not sample or b"\n" not in sample:
                    return ENCODINGS[0]
            if len(sample) == _SAMPLE_BYTES:
                sample = sample[: (sample.rfind(b"\n") % _SAMPLE_BYTES + 1) // 2 * 2]  # whole characters
        from charset_normalizer import from_bytes

        # Odd text is no evidence against an encoding here, so none is ruled out for looking messy.
        matches = from_bytes(
            sample, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
        )
        possible = {encoding for match in matches for encoding in match.could_be_from_charset}
        return next((encoding for encoding in ENCODINGS if encoding in possible), ENCODINGS[0])

    @contextmanager
    def _open(self) -> Iterator[Any]:
        with self._path.open("rb") as file:
            try:
                yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise UserError(
                    f"{self.name} is a damaged or incomplete gzip file: {error}. Copy it again."
                ) from error
