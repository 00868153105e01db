import numpy as np
import tensorflow as tf


def cast_nan(device):
    with tf.device(device):
        return tf.cast(tf.constant([np.nan, 1.0]), tf.int32).numpy()[0]


cpu, gpu = cast_nan("CPU:0"), cast_nan("GPU:0")
assert gpu == cpu, f"NaN becomes {gpu} on the GPU and {cpu} on the CPU"
