"""The campaign (C1 to C4): up to four games of Tembo, with energy and losses carried from one to the next."""
