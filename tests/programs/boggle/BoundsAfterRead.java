// crash: the bounds are checked after the cell is read.
import java.util.Scanner;

class Main {
    static String[] board = new String[5];
    static boolean[][][] seen;

    static boolean spells(String word, int y, int x, int at) {
        if (board[y].charAt(x) != word.charAt(at) || seen[y][x][at]) return false;
        if (y < 0 || y >= 5 || x < 0 || x >= 5) return false;
        if (at + 1 == word.length()) return true;
        seen[y][x][at] = true;
        for (int d = 0; d < 9; d++)
            if (d != 4 && spells(word, y + d / 3 - 1, x + d % 3 - 1, at + 1)) return true;
        return false;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            for (int y = 0; y < 5; y++) board[y] = in.next();
            for (int words = in.nextInt(); words > 0; words--) {
                String word = in.next();
                seen = new boolean[5][5][10];
                boolean found = false;
                for (int cell = 0; cell < 25; cell++) found |= spells(word, cell / 5, cell % 5, 0);
                System.out.println(word.concat(found ? " YES" : " NO"));
            }
        }
    }
}
