"""Finds a model's files, and knows that they are whole or will fit on the disk before it fetches any."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from anygame_sdk.errors import first_line
from anygame_server.backend import HUB_ID_FORM, Progress
from anygame_server.restyler import ModelError

GB = 10**9
#: A model under this size is not a published one: it runs anywhere, and no licence covers it.
FULL_SIZE = 4 * GB


@dataclass(frozen=True)
class Repository:
    """A published folder layout."""

    name: str
    hub_id: str
    index: str
    parts: Mapping[str, tuple[str, str]]  # each one's folder, with its library and class
    networks: tuple[str, ...]  # the parts that have weights


class Weights:
    """A folder or a hub id in a repository's layout. A whole copy in the hub's cache is used offline."""

    def __init__(self, source: str | Path, repository: Repository) -> None:
        self.source, self.repository = str(source), repository
        self.folder: Path | None = None
        if Path(source).is_dir():
            self.folder = Path(source)
            if fault := self._fault(self.folder):
                raise ModelError(
                    f"The {repository.name} model in {source} {fault}. "
                    f"It must be a whole copy in the diffusers layout, like {repository.hub_id}."
                )
        elif not HUB_ID_FORM.fullmatch(self.source):
            raise ModelError(
                f"The model {source} is not a folder. Name one, or a hub id: {repository.hub_id}."
            )
        else:
            from huggingface_hub import try_to_load_from_cache

            index = try_to_load_from_cache(self.source, repository.index)
            if isinstance(index, str) and not self._fault(Path(index).parent):
                self.folder = Path(index).parent

    @cached_property
    def full_size(self) -> bool:
        if self.folder:
            return sum(file.stat().st_size for file in self._tensor_files(self.folder)) >= FULL_SIZE
        return self.source == self.repository.hub_id or sum(f.file_size for f in self._listing) >= FULL_SIZE

    def json(self, name: str) -> dict[str, Any]:
        """One small file, which does not need the rest."""
        path = self.folder / name if self.folder else fetch_file(self.source, name)
        with suppress(OSError, ValueError):
            if isinstance(values := json.loads(path.read_bytes()), dict):
                return values
        raise ModelError(f"The model {self.source} has no readable {name}. Copy or download it again.")

    def check_room(self, also: int = 0) -> None:
        """`also` is the size of other files that the hub's cache will need."""
        from huggingface_hub.constants import HF_HUB_CACHE

        if not self.folder:
            size = sum(file.file_size for file in self._listing if file.will_download)
            check_disk(Path(HF_HUB_CACHE), size + also, f"Downloading {self.source}", "HF_HOME")

    def fetch(self, progress: Progress = lambda stage, share: None) -> Path:
        """The folder, downloaded if need be."""
        if self.folder:
            return self.folder
        self.check_room()
        # The largest come last, so that a download which stops never looks whole.
        wanted = sorted(
            (file for file in self._listing if file.will_download), key=lambda file: file.file_size
        )
        total, done = sum(file.file_size for file in wanted), 0
        for file in wanted:
            progress(f"downloading, {done / GB:.0f} of {total / GB:.0f} GB", 0.0)
            fetch_file(self.source, file.filename)
            done += file.file_size
        self.folder = Weights(fetch_file(self.source, self.repository.index).parent, self.repository).folder
        return self.fetch()

    def version(self) -> tuple[object, ...]:
        """Changes when the weights are replaced."""
        return tuple(
            (str(file.resolve()), file.stat().st_mtime_ns) for file in self._tensor_files(self.fetch())
        )

    @cached_property
    def _listing(self) -> list[Any]:
        from huggingface_hub import snapshot_download

        repository = self.repository
        patterns = [repository.index, *(f"{part}/*" for part in repository.parts)]
        with _hub_errors(self.source):
            files = snapshot_download(self.source, allow_patterns=patterns, dry_run=True)
        tops = {file.filename.partition("/")[0] for file in files}
        if lacking := [name for name in (repository.index, *repository.parts) if name not in tops]:
            raise ModelError(f"{self.source} has no {', '.join(lacking)}, unlike {repository.hub_id}.")
        return files

    def _tensor_files(self, folder: Path) -> list[Path]:
        patterns = [f"{part}/[!.]*.safetensors" for part in self.repository.networks]  # not macOS's ._ files
        return sorted(file for pattern in patterns for file in folder.glob(pattern))

    def _fault(self, folder: Path) -> str | None:
        repository = self.repository
        wanted = [repository.index, *(f"{part}/*.json" for part in repository.parts)]
        wanted += [
            f"{part}/{name}" for part in repository.networks for name in ("config.json", "*.safetensors")
        ]
        if lacking := [pattern for pattern in wanted if not any(folder.glob(pattern))]:
            return f"has no {', '.join(lacking[:4])}"
        for file in self._tensor_files(folder):
            name = file.relative_to(folder).as_posix()
            if not is_safetensors(file):
                return f"has a damaged or unfinished {name}"
            shard = re.fullmatch(r"(.*)-[0-9]+-of-([0-9]+)\.safetensors", name)
            if shard and len(list(folder.glob(f"{shard[1]}-*-of-{shard[2]}.safetensors"))) < int(shard[2]):
                return f"lacks some of the {int(shard[2])} files of {file.parent.name}"
        return None


def is_safetensors(path: Path) -> bool:
    """Only the header is read, and checked against the file's size."""
    try:
        with safe_open(path, "numpy"):
            return True
    except (OSError, SafetensorError):
        return False


def fetch_file(hub_id: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    with _hub_errors(hub_id):
        return Path(hf_hub_download(hub_id, name))


def check_disk(folder: Path, size: int, purpose: str, variable: str) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if size > (free := shutil.disk_usage(existing).free):
        raise ModelError(
            f"{purpose} takes {size / GB:.1f} GB, and {existing} has {free / GB:.1f} GB free. "
            f"Make room, or set {variable} to a folder on a larger disk."
        )


@contextmanager
def _hub_errors(hub_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise ModelError(
            f"{hub_id} is not a folder, and cannot be fetched from Hugging Face: {first_line(error)} "
            "Check the name and the connection; a gated model needs `hf auth login`."
        ) from error
