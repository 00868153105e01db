"""The messages that ordinary mistakes give every day, and the frames that can tell a bug from them.

Such words alone point to no case.
"""

import re
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from tfrepro.judge.frames import frames_in

_PYTHONS = re.compile(
    r"'NoneType' object (?!has no attribute '\w+_\w)|(?:list|tuple|string) index out of range"
    r"|by zero|unsupported operand.*: '(?:[a-z]+|NoneType)' and '(?:[a-z]+|NoneType)'"
    r"|unhashable type|'[a-z]+' object is not|values to unpack|positional argument|No such file"
    r"|No module named '\w+'|recursion depth|from empty list|without an active exception"
    r"|has no len\(\)"
)
_LIBRARIES = re.compile(
    # NumPy's
    r"truth value of|setting an array element|[Cc]annot reshape|be broadcast|out of bounds for"
    # TensorFlow's and Keras's, on shapes and types
    r"|[Ii]ncompatible shape|(?:are|is) incompatible|must be equal|is out of range|is not in \["
    r"|of dimension \S* ?out of bounds|Input to reshape|Shape must be|Invalid input shape"
    r"|expected axis|but it received|Cannot batch tensors|Cannot add tensor to the batch"
    r"|Dimension must be|must have rank|Invalid reduction dimension|d < dims\(\)"
    r"|does not match type|None values not supported|is not in the list of allowed values"
    r"|convert a partially known|shift and axis must"
    r"|(?:Attempt|Tried|Failed) to convert(?! a value \(PerReplica)|must return zero or more"
    # on graphs, models and their files
    r"|as a Python `?bool|[Ii]terating over|You must feed|`merge_call` called while"
    r"|Could not find variable|while reading resource variable|No gradients provided"
    r"|has not (?:yet )?been built|does not correspond to any|input ran out of data"
    r"|variables during loading|name already exists"
    # on devices, and what only wraps another message
    r"|Cannot assign a device|OOM when|CU(?:DNN|BLAS)_STATUS_"
    r"|Graph execution error|Exception encountered when"
)
# A saved model has passed these checks once, so they are ordinary anywhere but in loading one.
_ON_BUILDING = re.compile(
    r"Invalid axis|Invalid value for `axis`|to be kept must have known shape|`global_clipnorm`"
)
# Below these, Keras works on what it made itself: a saved model, or the results of its replicas.
_WITHOUT_USERS_INPUT = {"deserialize_keras_object", "reduce_per_replica"}
# Where a stack was shortened.
_GAP = re.compile(r"^ *\.{3}$", re.M)
_INNERMOST = 3


def is_everyday(sentence: str) -> bool:
    return any(each.search(sentence) for each in (_PYTHONS, _LIBRARIES, _ON_BUILDING))


def deciding_apis(sentence: str, stacks: Iterable[str]) -> set[str]:
    """What a text must name where the case's own APIs are those of the ordinary mistake too."""
    on_loading = _ON_BUILDING.search(sentence) and any("load_model" in each for each in stacks)
    return {"load_model"} if on_loading else set()


def deciding_frames(sentence: str, stack: str, scripts: Container[str]) -> set[str]:
    """The files and functions of a recorded stack that tell its bug from an ordinary mistake.

    A check of the user's input raises from the same frames whoever is to blame, so most stacks
    have none. They decide where the library trips over an error of Python's own, or one without
    a message, and where it has no input of the user's.
    """
    frames = []
    for frame in reversed(frames_in(_GAP.split(stack)[-1])):
        if frame.file in scripts:
            break
        if frame.function:
            frames.append((PurePosixPath(frame.file).name, frame.function))
    telling = [frame for frame in frames if frame[1] in _WITHOUT_USERS_INPUT]
    if len(frames) < _INNERMOST or not (telling or not sentence or _PYTHONS.search(sentence)):
        return set()
    return {name for frame in frames[:_INNERMOST] + telling for name in frame}
