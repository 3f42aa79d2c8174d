// wrong answer: a piece is never taken back.
import java.util.Scanner;

class Main {
    // The two other cells of each piece, from its first.
    static final int[][] PIECES = {{0, 1, 1, 0}, {0, 1, 1, 1}, {1, 0, 1, 1}, {1, 0, 1, -1}};
    static int h, w;
    static char[][] board;

    static boolean isOpen(int y, int x) {
        return y < h && x >= 0 && x < w && board[y][x] == '.';
    }

    static int covers(int cell) {
        while (cell < h * w && !isOpen(cell / w, cell % w)) cell++;
        if (cell == h * w) return 1;
        int y = cell / w, x = cell % w, total = 0;
        for (int[] p : PIECES) {
            if (!isOpen(y + p[0], x + p[1]) || !isOpen(y + p[2], x + p[3])) continue;
            board[y][x] = board[y + p[0]][x + p[1]] = board[y + p[2]][x + p[3]] = '#';
            total += covers(cell);
        }
        return total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            h = in.nextInt();
            w = in.nextInt();
            board = new char[h][];
            for (int y = 0; y < h; y++) board[y] = in.next().toCharArray();
            System.out.println(covers(0));
        }
    }
}
