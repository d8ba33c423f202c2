"""What every request shares: the served sources, the method's options and the threads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, cast

from fastapi import Depends, Request

from entails.corpus import Corpus
from entails.errors import InputError
from entails.options import MethodEntry, Options
from entails.readers.values import Sources
from entails.web.workers import Workers

_FOR_ANY_METHOD = ("causes", "counts")


@dataclass(frozen=True, slots=True)
class Service:
    served: Corpus | None
    options: Options
    workers: Workers = field(default_factory=Workers)

    @property
    def method(self) -> str:
        return self.options.get("method", "neural")

    def corpus(self, sources: Sources | None) -> Corpus:
        """Return a request's own sources, or without them the served ones."""
        if sources is not None:
            return Corpus.from_texts(sources)
        if self.served is None:
            raise InputError("there are no sources; send some, or start the server with: entails serve SOURCE...")
        return self.served

    def options_for(self, asked: Options, table: Mapping[str, MethodEntry]) -> Options:
        """Lay a request's options over the server's. A model or a threshold holds only for the server's method."""
        method = asked.get("method", self.method if self.method in table else "neural")
        own = {
            name: value
            for name, value in self.options.items()
            if name in table[method].options and (method == self.method or name in _FOR_ANY_METHOD)
        }
        return cast(Options, {**own, **asked, "method": method})

    def warm(self) -> None:
        """Load the models and index the sources, so that the first request waits for neither."""
        (self.served or Corpus.from_texts(["The server has started."])).check(["It is ready."], **self.options)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]
