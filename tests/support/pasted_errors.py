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
NOT_ITERABLE = "'NoneType' object is not iterable"
WRONG_SHAPE = "Shapes (2,) and (3,) are incompatible"
TRIPS = ("inputs.get_next", "inputs._padding", "spec.dummy_tensor")
CHECKS = ("sequential.build", "layer.__call__", "input_spec.assert_compatible")
LOADS = ("serialization.deserialize_keras_object", "sequential.from_config", *CHECKS)


def frames(*names, form='  File "keras/{}.py", line 7, in {}\n    work()\n'):
    return "".join(form.format(*name.split(".")) for name in names)


def traceback(stack, error):
    return f"Traceback (most recent call last):\n{frames('train.from_config')}{stack}{error}"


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
    "Python's error in the case's frames": (
        traceback(frames(*TRIPS), f"TypeError: {NOT_ITERABLE}"),
        {"everyday"},
    ),
    "the same in a notebook": (
        traceback(
            frames(*TRIPS, form="File ~/{}.py:7, in A.{}(x)\n"), f"TypeError: {NOT_ITERABLE}"
        ),
        {"everyday"},
    ),
    "Python's error in some of the frames": (
        traceback(frames(*TRIPS[1:]), f"TypeError: {NOT_ITERABLE}"),
        set(),
    ),
    "another error in the case's frames": (traceback(frames(*TRIPS), "TypeError: no"), set()),
    "a wrong shape on loading": (
        traceback(frames(*LOADS), f"ValueError: {WRONG_SHAPE}"),
        {"everyday"},
    ),
    "a wrong shape in the frames that check any input": (
        traceback(frames(*CHECKS), f"ValueError: {WRONG_SHAPE}"),
        set(),
    ),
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

ANY_STACK = """\
Traceback (most recent call last):
  File "train.py", line 9, in <module>
    model.evaluate(tf.constant(x))
  File "keras/src/layers/convolutional/conv2d.py", line 3, in call
"""
# What ordinary mistakes give, and some published case too.
EVERYDAY = [
    "ValueError: None values not supported.",
    "ValueError: This model has not yet been built. Build the model first by calling `build()`.",
    "ValueError: Attempt to convert a value (None) with an unsupported type (<a>) to a Tensor.",
    "ValueError: Dimension must be 2 but is 3 for '{{node transpose}}' with input shapes: [2,3].",
    "ValueError: Dimensions must be equal, but are 3 and 2 for '{{node sub}} = Sub[T=DT_FLOAT]'",
    'ValueError: Layer "a" expects 1 input(s), but it received 2 input tensors.',
    "ValueError: Invalid reduction dimension 2 for input with 2 dimensions.",
    "ValueError: Layer 'dense' expected 2 variables, but received 0 variables during loading.",
    "ValueError: Unable to create dataset (name already exists)",
    "TypeError: Input 'y' of 'Less' Op has type int64 that does not match type int32 of argument",
    "FailedPreconditionError: Could not find variable dense/kernel.",
    "InvalidArgumentError: Cannot add tensor to the batch: number of elements does not match.",
    "NotImplementedError: Iterating over a symbolic KerasTensor is not supported.",
    "RuntimeError: `merge_call` called while defining a new graph or a tf.function.",
    "ValueError: Cannot convert a partially known TensorShape (1, None) to a Tensor.",
    "ValueError: At most one of `clipnorm` and `global_clipnorm` can be set. Received: clipnorm=1",
    "ValueError: All `axis` values to be kept must have known shape. Got axis: (-1,), input shape",
    "InvalidArgumentError: shift and axis must have the same size [Op:Roll]",
    "InvalidArgumentError: Value for attr 'T' of string is not in the list of allowed values: half",
    "UnknownError: CUDNN_STATUS_BAD_PARAM",
    "F tensor_shape.cc:357] Check failed: d < dims() (2 vs. 2)",
]
