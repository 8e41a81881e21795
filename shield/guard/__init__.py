"""The commit, push, receive and scan flows: from a source of text to a verdict."""
