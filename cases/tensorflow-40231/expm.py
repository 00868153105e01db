import tensorflow as tf

# Each entry is finite, but the sum of a column overflows float32. Any result will do.
tf.linalg.expm(tf.fill([2, 2], 3e38))
