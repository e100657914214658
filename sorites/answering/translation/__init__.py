"""A question that the grammar cannot read, put into a class expression by a language model."""
