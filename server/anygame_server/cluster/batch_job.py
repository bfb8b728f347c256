"""One job of a batch or a dataset. It depends on no other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from anygame_server.runner.work import RequiredModel, Work
from anygame_server.runner.workers import Worker

REMEDY = "use fewer --workers or smaller frames"  # if memory ran out

#: A GPU or a core. Each call starts a worker there.
Place = Callable[[], Worker]


@dataclass(frozen=True)
class BatchJob:
    number: int
    title: str
    model: RequiredModel | None
    work: Work  # its result is a list of notes for the user
    #: Gives the work's scratch folder, and moves what is then in it into place if the block succeeds.
    receiving: Callable[[], AbstractContextManager[Path]]
