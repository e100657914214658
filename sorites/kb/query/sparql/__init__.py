"""SPARQL 1.1, answered by Oxigraph."""
