"""The photographs of a dataset's scenes. They stay in the user's folder, unless a copy is asked for."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from sorites.datasets.folder import DatasetFolder
from sorites.errors import SoritesError, some_of, warn
from sorites.runtime.files import sha256_of, write_atomically
from sorites.runtime.progress import map_with_progress
from sorites.scenes.scene import Photo

PHOTOS = "photos"
"""They go by this name wherever a renderer's is wanted."""


def has_photographs(folder: DatasetFolder) -> bool:
    return bool(folder.manifest.settings.get("photos"))


def photographs(
    folder: DatasetFolder, scenes: Collection[str] | None = None, images: Path | None = None
) -> dict[str, Path]:
    """By scene. One that is missing or changed is named. Its path leads nowhere, and its questions fail."""
    photos = {it.id: it.photo for it in folder.scenes() if it.photo and (scenes is None or it.id in scenes)}
    home = images or Path(str(folder.manifest.settings.get("images")))

    @cache
    def found(photo: Photo) -> Path | None:
        # Only a file whose hash the dataset knows is read, so no dataset can have another sent to a model.
        paths = (_copy_of(photo, folder), home / photo.file)
        return next((it for it in paths if it.is_file() and sha256_of(it) == photo.sha256), None)

    if lost := sorted({photo.file for photo in photos.values() if not found(photo)}):
        cause = f"{len(lost):,} of the photographs are missing from {home}, or have changed: {some_of(lost)}"
        advice = f"`sorites render {folder.path} --images DIR` copies them from where they are"
        if not any(map(found, photos.values())):
            raise SoritesError(f"{cause}. {advice}")
        warn(f"{cause}. {advice}")
    nowhere = folder.path / "renders" / PHOTOS / "missing"
    return {id: found(photo) or nowhere / Path(photo.file).name for id, photo in photos.items()}


def copy_in(
    folder: DatasetFolder, scenes: Collection[str], images: Path | None
) -> tuple[dict[str, Path], int]:
    """Each scene's copy, and how many files were copied."""
    paths = photographs(folder, scenes, images)
    copies = {it.id: _copy_of(it.photo, folder) for it in folder.scenes() if it.photo and it.id in paths}
    wanted = {copy: paths[id] for id, copy in copies.items() if paths[id] != copy and paths[id].is_file()}
    map_with_progress("Copying", lambda copy: write_atomically(copy, wanted[copy].read_bytes()), list(wanted))
    return {id: copy for id, copy in copies.items() if copy.is_file()}, len(wanted)


def _copy_of(photo: Photo, folder: DatasetFolder) -> Path:
    return folder.file(f"renders/{PHOTOS}/{photo.sha256[:16]}{Path(photo.file).suffix}")
