"""Answers that a frozen object keeps, because a view asks for them several times."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])
_MOST_KEPT = 12


def remembered(method: _Method) -> _Method:
    """Like `cached_property`, for a method whose arguments are hashable."""
    name = f"_kept_{method.__qualname__}"

    @wraps(method)
    def kept(self: object, *args: Any, **named: Any) -> Any:
        answers, key = vars(self).setdefault(name, {}), (*args, *named.items())
        if (answer := answers.get(key, answers)) is answers:
            if len(answers) >= _MOST_KEPT:
                answers.clear()
            answer = answers[key] = method(self, *args, **named)
        return answer

    return cast(_Method, kept)
