"""The window's views as pictures, and results as a notebook shows them."""

import base64
import dataclasses
import html
from pathlib import Path

from .engine import Word


@dataclasses.dataclass(frozen=True, repr=False)
class Picture:
    view: str
    png: bytes

    def save(self, path: Word) -> None:
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<picture of the {self.view} view>"


def as_html(report: str, pictures: list[Picture]) -> str:
    images = (
        f'<img alt="{html.escape(it.view)}" style="max-width: 100%" '
        f'src="data:image/png;base64,{base64.b64encode(it.png).decode()}">'
        for it in pictures
    )
    return f'<pre style="white-space: pre-wrap">{html.escape(report)}</pre>' + "".join(images)
