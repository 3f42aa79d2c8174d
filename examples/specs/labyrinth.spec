# CSES, Labyrinth: a grid with one start and one end.
n in 1..1000, m in 1..1000
map[n][m] of ".#" once "AB"
