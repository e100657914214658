"""The explorer and the SPARQL endpoint of `sorites serve`."""
