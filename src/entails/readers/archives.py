"""The zip container of DOCX, xlsx and PPTX files."""

import io
import zipfile
import zlib

from entails.errors import InputError
from entails.readers import limits

EMU_PER_PIXEL = 9525
"""Office measures its drawings in these units."""

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError)


class Archive:
    """An Office file whose unpacked size is within the limit."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise damaged(name) from error
        members = self._zip.infolist()
        limits.check_unpacked_size(sum(member.file_size for member in members), name)
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise damaged(name)
        self.parts = [member.filename for member in members]

    def read(self, part: str) -> bytes:
        """Unpack no more than the size that the part declares; one that understates it fails its checksum."""
        try:
            with self._zip.open(part) as stream:
                return stream.read(self._zip.getinfo(part).file_size + 1)
        except _ZIP_ERRORS as error:
            raise damaged(self.name) from error


def damaged(name: str) -> InputError:
    return InputError(f"{name}: the file is damaged, or is not what its extension says; open it and save it again")
