"""Tables, figures, claims and the report, built from stored records alone."""
