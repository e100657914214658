"""The `scene` and `contrast` tasks on annotated photographs, whose scenes are found and not staged."""
