"""Small files to ask about."""

import pytest

from bayeslab import Question, ask


def file(text):
    return text.replace(" / ", "\n").encode()


def repeated(header, **rows):
    """A file in which each row, written with _ for a comma, stands so many times."""
    lines = [row.replace("_", ",") for row, times in rows.items() for _ in range(times)]
    return "\n".join([header, *lines]).encode()


TEST = file("variant,visitors,conversions / old,5000,480 / new,5000,630")


def answered(link, data, **answers):
    """The answer, once each of these questions has been put in turn."""
    given = {}
    for keyword, value in answers.items():
        with pytest.raises(Question) as asked:
            ask(link, data, **given)
        assert (asked.value.keyword, value in asked.value.options) == (keyword, True)
        given[keyword] = value
    return ask(link, data, **given)
