"""The rule language (docs/reference/rule-language.md), from phrases to the kernels' records and to English.

`vocabulary` has the fixed words and `lexicon` adds the components' names. `condition_phrases` and `effect_phrases`
read one field into `phrases`, `meaning` reads a whole rule, and `rulebook` all that the components carry. `encoding`
and `sentences` write the result.
"""
