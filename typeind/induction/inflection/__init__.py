"""From paradigms to a grammar that analyses their forms.

`lexemes` has the forms analysed, and turns the result into a lexicon whose entries state a stem, a
class and alternations; that lexicon's hierarchy is induced like any other. `rule_types` adds what
rules need, `rules` writes them, and `verification` applies them to every entry. `remarks` and
`summary` put the analysis into words, and `models` finds it again in a grammar that was written.
`vocabulary` has the names that the rules use, for `add` to use the same.
"""
