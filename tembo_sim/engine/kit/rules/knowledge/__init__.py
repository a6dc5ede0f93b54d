"""What each seat knows of the cards that it cannot see.

The cards whose place an observer does not know fall into *groups*, and each hidden place in a list has a *tag*: the
groups from which its card may come, or the card itself if that is known. A shuffle gives all of a part's places the
same tag, a card that is moved takes its tag along, and a card that is shown leaves its group. This `record` is worked
out from a `journal` of each move and from the cards that the observer sees, never from a hidden card. So it can stand
in a view, and `sampling` deals the cards from it.
"""
