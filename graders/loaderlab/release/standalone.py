"""The first cell of a notebook, which lets it work as the only file on a hosted service."""

import base64
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from nbformat import v4

from loaderlab.checks.cells import as_example

_TEMPLATE = Path(__file__).with_name("templates") / "setup_cell.txt"


def setup_cell(files: Mapping[str, bytes], exercise: str) -> Any:
    """It carries the kit, the exercise's folder, and the data that the exercise names."""
    own = {
        name: data for name, data in files.items() if name.startswith(f"assignments/{exercise}/")
    }
    text, packed = b"".join(own.values()), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            is_named = (
                name.startswith("source_data/") and "/".join(name.split("/")[:2]).encode() in text
            )
            if (
                is_named
                or name in own
                or name.startswith(("loaderlab/", "assignments/README", "source_data/README"))
            ):
                archive.writestr(
                    zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED
                )  # without a time
    needs = files["requirements.txt"].decode().splitlines()
    values = {
        "exercise": exercise,
        "needs": repr(needs),
        "packed": base64.b64encode(packed.getvalue()).decode(),
    }
    code = Template(_TEMPLATE.read_text("utf-8")).substitute(values)
    hidden = {"cellView": "form", "jupyter": {"source_hidden": True}}
    return v4.new_code_cell(as_example(code), metadata=hidden)
