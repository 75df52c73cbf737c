"""A scene's words as HTML, for the screen and the report alike. All text is escaped here."""

import re
from functools import cache
from html import escape

from bayeslab.core.coins import HEADS, MORE, TAILS, UNSEEN
from bayeslab.core.formulas import as_html, mathml
from bayeslab.core.nouns import Say
from bayeslab.core.own_words import NOTE, NOTE_IS_THEIRS
from bayeslab.core.scene import STRONG_END, STRONG_START, Fact, Scene, Table, plain
from bayeslab.core.settings import Settings

_STRONG = re.compile(f"{STRONG_START}([^{STRONG_START}{STRONG_END}]*){STRONG_END}")
_SYMBOLS = {"circle": "●", "square": "■", "diamond": "◆", "x": "✖"}
# Short, since a drag sends a hundred in each frame. The styles draw the faces.
_COINS = {HEADS: "<b></b>", TAILS: "<i></i>", UNSEEN: "<u></u>", MORE: "<span>…</span>"}


def words(text: str) -> str:
    return plain(_STRONG.sub(r"<strong>\1</strong>", as_html(text)))


def prose(markdown: str, s: Settings | None = None) -> str:
    """One of the app's own explanations, with `$...$` for a formula. Never a user's text."""
    return _rendered(markdown, s.say) if s and s.is_renamed else _as_written(markdown)


@cache
def _as_written(markdown: str) -> str:
    return _rendered(markdown, str)


def _rendered(markdown: str, say: Say) -> str:
    """The user's nouns go in once the Markdown has been read, and so are only ever text."""
    # Imported here, as no chart needs to wait for them.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    reader = MarkdownIt("commonmark").enable("table")
    reader.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        renderer=lambda latex, _: mathml(latex),
    )
    tokens = reader.parse(markdown)
    for text in (child for token in tokens for child in token.children or ()):
        if text.type == "text":
            text.content = say(text.content)
    return f'<div class="bl-prose">{reader.renderer.render(tokens, reader.options, {})}</div>'


def own_note(s: Settings) -> str:
    """Signed, and in a style of its own, so that it cannot pass for a result or a warning."""
    if not s[NOTE]:
        return ""
    return f'<p class="bl-own-note"><span>{NOTE_IS_THEIRS}:</span> <q>{escape(s[NOTE])}</q></p>'


def alert(text: str) -> str:
    return f'<p class="bl-alert">{words(text)}</p>'


def note(text: str) -> str:
    return f'<p class="bl-note">{words(text)}</p>'


def table(content: Table) -> str:
    head = "".join(f'<th scope="col">{words(cell)}</th>' for cell in content.header)
    body = "".join(
        f'<tr><th scope="row">{words(first)}</th>'
        + "".join(f"<td>{words(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in content.rows
    )
    title = escape(content.title)
    kind = "bl-table bl-given" if content.given else "bl-table"
    return (
        f'<div class="{kind}" tabindex="0" role="group" aria-label="{title}"><table>'
        f"<caption>{title}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
        "</table></div>"
    )


def _fact(fact: Fact) -> str:
    key = ""
    if fact.style:
        symbol = _SYMBOLS[fact.style.symbol]
        key = f'<span aria-hidden="true" style="color:{fact.style.colour}">{symbol}</span> '
    return f"<div><dt>{key}{words(fact.label)}</dt><dd>{words(fact.value)}</dd></div>"


def _coins(faces: str) -> str:
    coins = "".join(_COINS[face] for face in faces)
    return f'<p class="bl-coins" aria-hidden="true">{coins}</p>' if faces else ""


def above(scene: Scene) -> str:
    """What comes before the charts: the answer, its key numbers, and any alert."""
    if scene.problem:
        return alert(scene.answer)
    facts = f'<dl class="bl-facts">{"".join(map(_fact, scene.facts))}</dl>' if scene.facts else ""
    alerts = "".join(map(alert, filter(None, scene.alerts)))
    notes = "".join(map(note, filter(None, scene.notes)))
    coins = _coins(scene.coins)
    return f'<p class="bl-answer">{words(scene.answer)}</p>{facts}{alerts}{notes}{coins}'


def _code(program: str) -> str:
    """`clipboard.js` answers the button. A report has no script, and its styles hide it."""
    return (
        '<div class="bl-code"><button type="button">Copy</button>'
        f'<pre tabindex="0" role="group" aria-label="The program">{escape(program)}</pre></div>'
    )


def below(scene: Scene) -> str:
    return "".join(map(table, scene.tables)) + (_code(scene.code) if scene.code else "")
