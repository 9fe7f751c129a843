"""The lessons, the glossary, the reference and the search over them."""
