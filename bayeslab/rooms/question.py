"""What a round asks. It is stored with the room, and never sent to a phone whole."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Self
from urllib.parse import urlencode

from bayeslab.core import links
from bayeslab.core.guessing import guessed
from bayeslab.core.page import COMPACT, HIDE, PIN, PRESENT, Page
from bayeslab.core.settings import Settings
from bayeslab.core.wording import Wording
from bayeslab.topics.contents import page_at

# All that a phone can say.
Answer = tuple[float, ...]


@dataclass(frozen=True)
class Question:
    activity: str
    # The view that it is about, as a page's address and the query of a link to it.
    address: str
    query: str
    # For a coin that the server flips: the source of its rate and of every phone's flips.
    seed: int | None = None

    @classmethod
    def about(cls, activity: str, page: Page, settings: Settings) -> Self:
        plain = settings.changed({HIDE: False, PRESENT: False, COMPACT: False, PIN: ""})
        plain = plain.changed(guessed(page, plain, None))
        return cls(activity, page.address, urlencode(links.write(page, plain)))

    @staticmethod
    @lru_cache(maxsize=256)
    def read(text: str) -> "Question":
        """One object for a whole class, so that its link is read once."""
        return Question(**json.loads(text))

    def written(self) -> str:
        return json.dumps(asdict(self))

    @property
    def page(self) -> Page:
        return page_at(self.address)

    @cached_property
    def settings(self) -> Settings:
        return links.read(self.page, links.parsed(self.query))[0]

    @cached_property
    def words(self) -> Wording:
        """For a page that has a model."""
        model = self.page.model(self.settings)
        assert model
        return model.words(self.settings)
