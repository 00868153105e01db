"""Pasted errors, each with the cases of the example project that fit. For `match` and the site."""

MASK = "Layer 'encoder' cannot save a mask of shape (32, 128, 7) while its cell is stateful."
PLAIN = f"""\
Traceback (most recent call last):
  File "C:\\Users\\zoë\\train.py", line 9, in <module>
    model.save("out")
ValueError: {MASK}
"""
AUTOGRAPH = """\
---------------------------------------------------------------------------
TypeError                                 Traceback (most recent call last)
Cell In[6], line 2
----> 2 step(batch)

TypeError: in user code:

    File "/tmp/ipykernel_7/1.py", line 4, in step  *
        return strategy.reduce("mean", losses)

    TypeError: Replica values must be dense, not ragged.
"""
PLACEMENT = "InvalidArgumentError: Cannot assign a device for operation"
CHAIN = "\nDuring handling of the above exception, another exception occurred:\n\n"
DUMP = 'Fatal Python error: Segmentation fault\n\n  File "ops.py", line 3 in {}\n'

EXAMPLES = {
    "other names, shapes and paths": (PLAIN, {"fixed"}),
    "windows line ends": (PLAIN.replace("\n", "\r\n"), {"fixed"}),
    "coloured": (f"\x1b[0;31mValueError\x1b[0m: \x1b[1m{MASK}\x1b[0m", {"fixed"}),
    "colours without escapes": (f"[0;31mValueError[0m: {MASK}", {"fixed"}),
    "quoted and wrapped": ("> ValueError: " + MASK.replace(" mask ", " mask\n> "), {"fixed"}),
    "in prose": (f"When I save, it raises `ValueError: {MASK}` and stops.", {"fixed"}),
    "a bare message": (MASK, {"fixed"}),
    "a log record": (f'{{"msg": "ValueError: {MASK}", "level": 40}}', {"fixed"}),
    "a cause": (f"{PLAIN}{CHAIN}RuntimeError: saving failed", {"fixed"}),
    "autograph in a notebook": (AUTOGRAPH, {"regressed"}),
    "two errors": (f"{PLAIN}\n{AUTOGRAPH}", {"fixed", "regressed"}),
    "a failed check": (
        "2024-01-02 03:04:05.6: F other.cc:9] Check failed: num_segments > 0 (-3 vs. 0)\nAborted",
        {"crash"},
    ),
    "a crash in the case's API": (DUMP.format("bincount"), {"crash"}),
    "a line of output": ("Epoch 1\nW0102 b.cc:7] The bins were not freed\nEpoch 2", {"crash"}),
    "an everyday error in the case's API": (f"{PLACEMENT} a/embedding_lookup", {"waiting"}),
    "an everyday error elsewhere": (f"{PLACEMENT} a/MatMul", set()),
    "a crash elsewhere": (DUMP.format("matmul"), set()),
    "a crash with no detail": ("Segmentation fault (core dumped)", set()),
    "another failed check": ("F a.cc:9] Check failed: rank < 5 (7 vs. 5)\nAborted", set()),
    "an unrelated ValueError": (PLAIN.replace(MASK, "could not convert string to float"), set()),
    "another class": (f"TypeError: {MASK}", set()),
    "another sentence": ("ValueError: We cannot save a mask of shape (2,) while offline", set()),
    "only in a line of source": (
        f'Traceback (most recent call last):\n--> 7 raise ValueError("{MASK}")\nKeyError: 3',
        set(),
    ),
    "too short to tell": ("KeyError: lost", set()),
    "another failure of a case": ("AttributeError: the API is gone", set()),
    "like a script's own assertion": ("AssertionError: the sum is 7", set()),
    "prose that names an API": ("embedding_lookup got lost, and the sum is\nwrong", set()),
}
