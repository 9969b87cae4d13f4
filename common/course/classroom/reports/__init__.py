"""The reports on a class: the page about its results, and the pairs of similar answers."""
