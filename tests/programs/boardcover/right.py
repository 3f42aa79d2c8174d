# pass

# The two other cells of each piece, from its first.
PIECES = [((0, 1), (1, 0)), ((0, 1), (1, 1)), ((1, 0), (1, 1)), ((1, 0), (1, -1))]


def covers(left):
    if not left:
        return 1
    y, x = min(left)
    pieces = [{(y, x)} | {(y + dy, x + dx) for dy, dx in piece} for piece in PIECES]
    return sum(covers(left - piece) for piece in pieces if piece <= left)


for _ in range(int(input())):
    h, w = map(int, input().split())
    board = [input() for _ in range(h)]
    print(covers({(y, x) for y in range(h) for x in range(w) if board[y][x] == "."}))
