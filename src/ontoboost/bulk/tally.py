"""How far a run has come, and the faults that it has met."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ontoboost.errors import OntoboostError

# Where standard error is no terminal, a line is written this often.
LOG_SECONDS = 30

log = logging.getLogger(__name__)


class Tally:
    """A damaged document is reported and passed over. If there is no other, it is an error."""

    def __init__(self, files: int, *, quiet: bool = False) -> None:
        self.documents = self.faults = self.resumed = 0
        self._files, self._all_files, self._held = 0, files, ""
        self._began = self._logged = time.monotonic()
        self._quiet, self._shown = quiet, quiet

    def add(self, documents: int, faults: Sequence[str], files: int = 0) -> None:
        self.documents, self._files = self.documents + documents, self._files + files
        self.faults += len(faults)
        unsaid = [self._held, *faults] if self._held else list(faults)
        self._held = unsaid.pop() if unsaid and not self.documents else ""
        for fault in () if self._quiet else unsaid:
            log.error("Error: %s", fault)
        if not self._shown and time.monotonic() - self._logged >= LOG_SECONDS:
            log.info("%s", self)
            self._logged = time.monotonic()

    def check(self) -> None:
        if self._held:
            raise OntoboostError(self._held)

    def __str__(self) -> str:
        rate = (self.documents - self.resumed) / max(time.monotonic() - self._began, 1e-3)
        files = f", in {self._files:,} of {self._all_files:,} files" * (self._all_files > 1)
        return f"Tagged {self.documents:,} documents{files}: {rate:,.0f} a second."

    @contextmanager
    def shown(self, *, wanted: bool) -> Iterator[None]:
        """As a line that keeps up to date, on a terminal."""
        self._shown = sys.stderr.isatty()
        if not (wanted and self._shown):
            yield
            return
        from rich.console import Console
        from rich.live import Live

        console = Console(stderr=True)
        with Live(
            console=console, get_renderable=self.__str__, transient=True, redirect_stdout=False
        ):
            yield
