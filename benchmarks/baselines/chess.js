// Perft with the move generators on npm, for benchmarks/chess.py. Each counts the last ply's moves without playing them.

import * as peers from "./chess_peers.js";

/** chess.js's own `perft` plays the last ply, and its public `moves` also formats each move. */
function countChessJs(game, depth) {
  const moves = game._moves({ legal: true });
  if (depth === 1) return moves.length;
  let count = 0;
  for (const move of moves) {
    game._makeMove(move);
    count += countChessJs(game, depth - 1);
    game._undoMove();
  }
  return count;
}

function countKokopu(position, depth) {
  const moves = position.moves();
  if (depth === 1) return moves.length;
  let count = 0;
  for (const move of moves) {
    const child = new peers.kokopu.Position(position);
    child.play(move);
    count += countKokopu(child, depth - 1);
  }
  return count;
}

function countJsChessEngine(board, depth) {
  const moves = peers.engineMoves.generateLegalMoves(board);
  if (depth === 1) return moves.length;
  let count = 0;
  for (const move of moves) {
    const child = peers.engineBoard.copyBoard(board);
    peers.engineMoves.applyMoveComplete(child, move);
    count += countJsChessEngine(child, depth - 1);
  }
  return count;
}

const PERFT_FUNCTIONS = {
  "chessops": (fen, depth) => peers.perft(peers.Chessops.fromSetup(peers.parseFen(fen).unwrap()).unwrap(), depth),
  "chess.js": (fen, depth) => countChessJs(new peers.ChessJs(fen), depth),
  "kokopu": (fen, depth) => countKokopu(new peers.kokopu.Position(fen), depth),
  "js-chess-engine": (fen, depth) => countJsChessEngine(peers.engineFen.parseFEN(fen), depth),
};

/** @param {{peer: string, fen: string, depth: number}} job */
export function timePerft({ peer, fen, depth }) {
  const startMs = performance.now();
  const leafCount = PERFT_FUNCTIONS[peer](fen, depth);
  return { leafCount, ms: performance.now() - startMs };
}
