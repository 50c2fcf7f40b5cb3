"""Faults of the file system, told in the user's terms."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from entres_neo4j.errors import ServerError
from entres_neo4j.progress import Progress

MB = 2**20


@contextmanager
def exclusive(folder: Path, variable: str, progress: Progress) -> Iterator[None]:
    """Makes a folder that only the user can enter, and keeps other commands out of it meanwhile.

    `variable` is the one that moves the folder, which is the fix for most of what can go wrong in it.
    """
    from filelock import FileLock, Timeout

    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder / "entres.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            with progress.task("Waiting for another command to prepare Neo4j"):
                lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        fix = "Free some space" if error.errno == errno.ENOSPC else "Check its permissions"
        raise ServerError(
            f"Cannot use {error.filename or folder}: {error.strerror or error}. "
            f"{fix}, or set {variable} to another folder."
        ) from error


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise OSError(errno.ENOSPC, f"the disk is full ({needed // MB} MB needed, {free // MB} MB free)")


def write_private(path: Path, text: str) -> None:
    """Writes a file that only the user can read. Readers see the old text or the new, never a part."""
    draft = path.with_name(path.name + ".new")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
