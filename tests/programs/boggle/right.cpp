// pass
#include <cstring>
#include <iostream>
#include <string>

const int DY[8] = {-1, -1, -1, 0, 0, 1, 1, 1};
const int DX[8] = {-1, 0, 1, -1, 1, -1, 0, 1};
std::string board[5], word;
bool failed[5][5][10];

bool spells(int y, int x, size_t at) {
    if (y < 0 || y >= 5 || x < 0 || x >= 5 || board[y][x] != word[at]) return false;
    if (at + 1 == word.size()) return true;
    if (failed[y][x][at]) return false;
    for (int d = 0; d < 8; d++)
        if (spells(y + DY[d], x + DX[d], at + 1)) return true;
    failed[y][x][at] = true;
    return false;
}

int main() {
    int cases, words;
    for (std::cin >> cases; cases > 0; cases--) {
        for (auto& row : board) std::cin >> row;
        for (std::cin >> words; words > 0; words--) {
            std::cin >> word;
            std::memset(failed, 0, sizeof failed);
            bool found = false;
            for (int cell = 0; cell < 25 && !found; cell++) found = spells(cell / 5, cell % 5, 0);
            std::cout << word << (found ? " YES\n" : " NO\n");
        }
    }
}
