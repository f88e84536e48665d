"""Array types by element and rank. A kernel's signature is read from these annotations."""

import numpy as np

BoolVector = np.ndarray[tuple[int], np.dtype[np.bool]]
F32Vector = np.ndarray[tuple[int], np.dtype[np.float32]]
F32Matrix = np.ndarray[tuple[int, int], np.dtype[np.float32]]
F32Cube = np.ndarray[tuple[int, int, int], np.dtype[np.float32]]
F64Vector = np.ndarray[tuple[int], np.dtype[np.float64]]
F64Matrix = np.ndarray[tuple[int, int], np.dtype[np.float64]]
F64Cube = np.ndarray[tuple[int, int, int], np.dtype[np.float64]]
I32Vector = np.ndarray[tuple[int], np.dtype[np.int32]]
I32Matrix = np.ndarray[tuple[int, int], np.dtype[np.int32]]
U8Vector = np.ndarray[tuple[int], np.dtype[np.uint8]]
U8Matrix = np.ndarray[tuple[int, int], np.dtype[np.uint8]]
U8Cube = np.ndarray[tuple[int, int, int], np.dtype[np.uint8]]
U16Vector = np.ndarray[tuple[int], np.dtype[np.uint16]]
U16Matrix = np.ndarray[tuple[int, int], np.dtype[np.uint16]]
