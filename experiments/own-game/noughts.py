"""Noughts and crosses. The cells are numbered 0 to 8, row by row."""

from tembo_sim import gamekit as kit

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Noughts(kit.SimpleGame):
    outcomes = {"line": "a player made a line of three", "drawn": "the board was filled"}
    players = 2

    board = kit.Numbers(9)  # 0 is empty, and otherwise the seat plus 1
    score = kit.Number(per_seat=True)

    def moves(self):
        for cell in range(9):
            if self.board[cell] == 0:
                self.offer(self.mark, cell)

    @kit.move
    def mark(self, cell):
        self.board[cell] = self.seat + 1
        for a, b, c in LINES:
            if self.board[a] == self.board[b] == self.board[c] == self.seat + 1:
                self.score[self.seat] = 1
                self.end("line")
        if 0 not in self.board:
            self.end("drawn")
        self.next_turn()
