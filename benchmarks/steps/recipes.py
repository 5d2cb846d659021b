"""The version of each stage's recipe. A method has its own in its record, and the report in artifacts.py.

Raise one whenever the same inputs and settings give another result: Snakemake then runs that stage again, and
all that follows it. tests/test_recipes.py fails until you do.
"""

RECIPES = {"encode": 3, "count": 1, "export": 1, "describe": 1, "words": 3, "ner": 3}
