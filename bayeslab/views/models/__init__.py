"""The one-parameter models, as the pages see them: controls in, beliefs and words out."""
