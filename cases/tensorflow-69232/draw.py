import contextlib

import tensorflow as tf

with contextlib.suppress(tf.errors.InvalidArgumentError):
    tf.image.draw_bounding_boxes(tf.zeros([2, 3, 4]), tf.zeros([2, 1, 4]), tf.ones([1, 4]))
