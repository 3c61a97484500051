"""Where a catalog file is: bundled, in a mirror, in the cache, or downloaded into the cache."""

import hashlib
import http.client
import logging
import os
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import platformdirs

from cscbench.data import limits
from cscbench.data.catalog import Source
from cscbench.data.text import COMPRESSION_SUFFIXES, read_bytes, without_compression
from cscbench.errors import InputError
from cscbench.extras import shipped

TIMEOUT_SECONDS = 30
PAUSES_SECONDS = (2, 8, 30)  # before each new try, unless the server names a time
LONGEST_PAUSE_SECONDS = 120
_BUSY = (429, 503)

log = logging.getLogger("cscbench")


def cache_folder() -> Path:
    override = os.environ.get("CSCBENCH_CACHE")
    return Path(override).expanduser() if override else platformdirs.user_cache_path("cscbench")


def locate(source: Source) -> Path:
    """A local copy whose hash is right."""
    if source.url is None:
        return shipped("datasets") / source.path
    mirror = os.environ.get("CSCBENCH_DATA")
    if mirror and (path := _find(Path(mirror).expanduser() / source.path)):
        if not _is_intact(path, source):
            raise InputError(
                f"{path}: this copy in the CSCBENCH_DATA mirror does not have the catalog's hash. "
                f"Replace it with {source.url}, or remove it."
            )
        return path
    destination = cache_folder() / source.path
    if (path := _find(destination)) and _is_intact(path, source):
        return path
    _download(source, source.url, destination)
    return destination


def _find(path: Path) -> Path | None:
    """The file under its own name, or with another compression or none."""
    plain = without_compression(path)
    others = [plain.with_name(plain.name + suffix) for suffix in ("", *COMPRESSION_SUFFIXES)]
    return next((candidate for candidate in (path, *others) if candidate.is_file()), None)


def _is_intact(path: Path, source: Source) -> bool:
    try:
        return hashlib.sha256(read_bytes(path, limits.DATA_BYTES)).hexdigest() == source.sha256
    except InputError:
        return False


def _download(source: Source, url: str, destination: Path) -> None:
    """The file gets its name only once it is whole and checked, so runs may share a cache."""
    log.info("Downloading %s to %s", url, destination)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
            partial = Path(folder) / destination.name
            _save(url, partial)
            if source.member:
                partial.write_bytes(_unzipped(partial, source.member))
            if not _is_intact(partial, source):
                raise OSError("what arrived does not have the catalog's hash")
            partial.replace(destination)
    except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error) as error:
        mirror = os.environ.get("CSCBENCH_DATA")
        searched = f" The mirror {mirror} does not have it." if mirror else ""
        raise InputError(
            f"Cannot download {destination.name} from {url}: {getattr(error, 'reason', error)}."
            f"{searched} Fetch it another way and save it as {destination}, or as {source.path} "
            "in a folder that CSCBENCH_DATA names."
        ) from None


def _unzipped(path: Path, name: str) -> bytes:
    """The member of this name, in whatever folder of the archive."""
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if PurePosixPath(member).name == name:
                with archive.open(member) as file:
                    return file.read(limits.DATA_BYTES)
    raise OSError(f"the archive has no {name}")


def _open(url: str) -> http.client.HTTPResponse:
    """A busy server is asked again."""
    for pause in PAUSES_SECONDS:
        try:
            return urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS)
        except urllib.error.HTTPError as error:
            asked = error.headers.get("Retry-After", "")
            seconds = int(asked) if asked.isdecimal() else pause
            if error.code not in _BUSY or seconds > LONGEST_PAUSE_SECONDS:
                raise
            error.close()
            log.info("The server is busy (%d). Trying again in %d s.", error.code, seconds)
            time.sleep(seconds)
    return urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS)


def _save(url: str, path: Path) -> None:
    with _open(url) as response, path.open("wb") as file:
        while chunk := response.read(limits.MIB):
            file.write(chunk)
            if file.tell() > limits.DATA_BYTES:
                raise OSError("it is far larger than the catalog's file")
        if response.length:  # what the server promised and did not send
            raise OSError("the transfer was cut short")
