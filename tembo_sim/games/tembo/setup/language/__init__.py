"""The rule language (docs/rule-language.md), from a designer's phrases to the kernels' records and to English.

`vocabulary` has the fixed words and `lexicon` adds the components' names. `condition_phrases` and `effect_phrases`
read one field into `phrases`, `meaning` reads a whole rule, and `rulebook` all that the components carry. `encoding`
and `sentences` write the result.
"""
