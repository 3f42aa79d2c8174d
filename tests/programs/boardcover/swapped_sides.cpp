// wrong answer: a column is compared with the height.
#include <iostream>
#include <string>

// The two other cells of each piece, from its first.
const int PIECES[][4] = {{0, 1, 1, 0}, {0, 1, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, -1}};
int h, w;
std::string board[20];

bool is_open(int y, int x) { return y < h && x >= 0 && x < w && x < h && board[y][x] == '.'; }

int covers(int cell) {
    while (cell < h * w && !is_open(cell / w, cell % w)) cell++;
    if (cell == h * w) return 1;
    int y = cell / w, x = cell % w, total = 0;
    for (const auto& p : PIECES) {
        if (!is_open(y + p[0], x + p[1]) || !is_open(y + p[2], x + p[3])) continue;
        board[y][x] = board[y + p[0]][x + p[1]] = board[y + p[2]][x + p[3]] = '#';
        total += covers(cell);
        board[y][x] = board[y + p[0]][x + p[1]] = board[y + p[2]][x + p[3]] = '.';
    }
    return total;
}

int main() {
    int cases;
    for (std::cin >> cases; cases > 0; cases--) {
        std::cin >> h >> w;
        for (int y = 0; y < h; y++) std::cin >> board[y];
        std::cout << covers(0) << '\n';
    }
}
