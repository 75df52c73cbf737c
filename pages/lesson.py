"""Plays a lesson, or lists those that there are."""

from bayeslab.lessons.page import PAGE, playing
from bayeslab.ui.address import arrive
from bayeslab.ui.layout import show_plain
from bayeslab.ui.lesson.desk import desk
from bayeslab.ui.lesson.player import play

if lesson := playing((visit := arrive(PAGE)).settings):
    play(visit, lesson)
else:
    desk(show_plain(PAGE))
