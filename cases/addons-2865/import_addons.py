import tensorflow as tf
import tensorflow_addons as tfa

value = float(tfa.activations.tanhshrink(tf.constant(0.0)))
assert value == 0.0, f"0 - tanh(0) is {value}"
