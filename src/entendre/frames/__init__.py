"""From segments to frame trees, by written rules or by dynamic Bayesian networks.

After Meurs, Lefèvre & de Mori, "Approche bayésienne de la composition sémantique dans les systèmes de
dialogue oral".
"""
