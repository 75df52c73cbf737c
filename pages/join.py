"""A student's phone in a live room."""

from bayeslab.ui.room.phone import show

show()
