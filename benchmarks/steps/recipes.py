"""The version of each stage's recipe. A method, a task and the report each have their own.

Raise one whenever the same inputs and settings give another result: Snakemake then runs that stage again, and
all that follows it. tests/test_recipes.py fails until you do.
"""

RECIPES = {"encode": 3, "count": 1, "export": 1, "describe": 1, "presets": 2, "search": 1}
