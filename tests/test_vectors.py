"""`linesman vectors` against python-chess, which shares no code with it.

Run with `pytest` after `cargo build`. LINESMAN names another binary.
"""

import json
import os
import re
import runpy
import subprocess
from collections import Counter
from pathlib import Path

import chess.variant
import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("LINESMAN", ROOT / "target" / "debug" / "linesman")).resolve()
VARIANTS = ["3check", "antichess", "atomic", "crazyhouse", "horde", "kingofthehill", "racingkings"]


def write_vectors(*flags):
    return subprocess.check_output([BINARY, "vectors", *flags], text=True)


def play(board, move):
    board.push(move)
    # Here python-chess parts from shakmaty and Fairy-Stockfish, which take a drop for a pawn move.
    if move.drop == chess.PAWN:
        board.halfmove_clock = 0


def replayed(variant, count):
    """Each vector, with the board that its history leads to."""
    game = chess.variant.find_variant(variant) if variant in VARIANTS else chess.Board
    for line in write_vectors("--variant", variant, "--count", str(count)).splitlines():
        vector = json.loads(line)
        board = game(vector["start"], chess960=variant == "chess960")
        assert board.is_valid(), vector["start"]
        for move in vector["history"]:
            play(board, board.parse_uci(move))
        yield vector, board


def described(board, move):
    uci, san = board.uci(move), board.san(move)
    play(board, move)
    fen = board.fen()
    board.pop()
    return {"uci": uci, "san": san, "fen": fen}


@pytest.mark.parametrize("variant", ["chess", "chess960", *VARIANTS])
def test_python_chess_agrees(variant):
    for vector, board in replayed(variant, 60):
        moves = (described(board, move) for move in list(board.legal_moves))
        assert vector == vector | {
            "fen": board.fen(),
            "moves": sorted(moves, key=lambda move: move["uci"]),
            "check": board.is_check(),
            "checkmate": board.is_checkmate(),
            "stalemate": board.is_stalemate(),
            "insufficient": board.is_insufficient_material(),
            "threefold": board.is_repetition(3),
            "fifty": board.is_fifty_moves(),
        }


def times_placed(board):
    """How often the men have stood so with this side to move, whatever the rights."""
    board, seen = board.copy(), []
    while True:
        seen.append((board.board_fen(), board.turn))
        if not board.move_stack:
            return seen.count(seen[0])
        board.pop()


HARD_CASES = {
    "pin": lambda b: any(b.is_pinned(b.turn, at) for at in chess.SquareSet(b.occupied_co[b.turn])),
    "en passant": lambda b: b.has_legal_en_passant(),
    "illegal en passant": lambda b: b.has_pseudo_legal_en_passant() > b.has_legal_en_passant(),
    "castling": lambda b: any(map(b.is_castling, b.legal_moves)),
    "file and rank": lambda b: any(re.match(r"[A-Z].\dx?.\d", b.san(m)) for m in b.legal_moves),
    "promotion": lambda b: any(move.promotion for move in b.legal_moves),
    "threefold": lambda b: b.is_repetition(3),
    "repetition but for a right": lambda b: times_placed(b) >= 3 and not b.is_repetition(3),
    "hundredth ply": lambda b: b.halfmove_clock == 100,
    "checkmate": lambda b: b.is_checkmate(),
    "stalemate": lambda b: b.is_stalemate(),
    "insufficient": lambda b: b.is_insufficient_material(),
}


@pytest.mark.parametrize("variant", ["chess", "chess960"])
def test_each_hard_case_is_over_one_in_a_hundred(variant):
    boards = [board for _, board in replayed(variant, 100)]
    found = Counter(name for name, holds in HARD_CASES.items() for b in boards if holds(b))
    assert [name for name in HARD_CASES if found[name] < 2] == []


def test_the_manuals_example_passes(tmp_path, monkeypatch):
    example = (ROOT / "docs" / "perft.md").read_text().split("```python\n")[1].split("```")[0]
    (tmp_path / "vectors.jsonl").write_text(write_vectors("--count", "30"))
    (tmp_path / "example.py").write_text(example)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("example.py")["test_vectors"]()
