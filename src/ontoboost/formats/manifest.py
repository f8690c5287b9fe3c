"""The JSON header of everything that ontoboost stores: its kind and its format version."""

from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict

from ontoboost.errors import FileError, validating


class Strict(BaseModel):
    """A record that refuses unknown keys, and numbers that are not finite."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class _Stamp(BaseModel):
    format: str
    version: int


class Manifest(Strict):
    """A subclass gives `format` and `version` their current values as defaults.

    Each version so far only adds keys with defaults, so the earlier ones are read as they are.
    """

    remedy: ClassVar[str]

    format: str
    version: int

    @classmethod
    def parse(cls, text: str | bytes, source: object) -> Self:
        kind, version = cls.model_fields["format"].default, cls.model_fields["version"].default
        with validating(source, cls.remedy):
            stamp = _Stamp.model_validate_json(text)
            if stamp.format != kind:
                raise FileError(source, f"its format is '{stamp.format}', not '{kind}'.")
            if not 1 <= stamp.version <= version:
                raise FileError(
                    source,
                    f"its format version is {stamp.version}, and this release reads up to "
                    f"{version}. Upgrade ontoboost.",
                )
            return cls.model_validate_json(text)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=1).encode() + b"\n"
