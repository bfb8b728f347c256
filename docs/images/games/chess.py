"""A chess puzzle on a small board, with a disc for each piece."""

import pygame
from greybox import Box, play

CELL, LEFT, TOP = 54, 158, 18
BOARD = ["r.bqk.", "pp..pp", "..np..", ".B.PN.", "PP..PP", "R..QK."]


class Piece(Box):
    size, round = (42, 42), True

    def __init__(self, kind: str, color: str, column: int, row: int) -> None:
        super().__init__(LEFT + CELL * (column + 0.5), TOP + CELL * (row + 0.5))
        self.kind, self.color = kind, color

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        letter = pygame.font.Font(None, 30).render(LETTERS[self.kind], True, "gray55")
        screen.blit(letter, letter.get_rect(center=(self.x, self.y)))


def draw_board(screen: pygame.Surface, tick: int) -> None:
    screen.fill((50, 90, 70))
    for row in range(6):
        for column in range(6):
            color = (170, 125, 85) if (row + column) % 2 else (230, 205, 165)
            pygame.draw.rect(screen, color, (LEFT + CELL * column, TOP + CELL * row, CELL, CELL))


KINDS = {"p": "pawn", "r": "rook", "n": "knight", "b": "bishop", "q": "queen", "k": "king"}
LETTERS = {kind: letter.upper() for letter, kind in KINDS.items()}
pieces = [
    Piece(KINDS[mark.lower()], "white" if mark.isupper() else "gray20", column, row)
    for row, line in enumerate(BOARD)
    for column, mark in enumerate(line)
    if mark != "."
]
play("Chess Puzzle", "White to move", draw_board, pieces)
