// pass
#include <iostream>

int main() {
    // Each prefix sum becomes the number of smaller ones.
    int n, smaller[11] = {};
    char sign;
    std::cin >> n;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j <= n; j++) {
            std::cin >> sign;
            if (sign == '+') smaller[j]++;
            if (sign == '-') smaller[i]++;
        }
    for (int i = 0; i < n; i++) std::cout << smaller[i + 1] - smaller[i] << ' ';
}
