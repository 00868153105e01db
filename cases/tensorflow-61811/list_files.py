import pathlib

import tensorflow as tf

pathlib.Path("a.txt").touch()
names = list(tf.data.Dataset.list_files("a.txt"))
assert len(names) == 1, f"one file is listed as {names}"
