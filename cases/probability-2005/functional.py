import tensorflow as tf
import tensorflow_probability as tfp


def standard_normal(kernel_size, bias_size, dtype=None):
    zeros = [0.0] * (kernel_size + bias_size)
    normal = tfp.distributions.Normal
    return tfp.layers.DistributionLambda(
        lambda _: tfp.distributions.Independent(normal(zeros, 1.0), 1)
    )


layer = tfp.layers.DenseVariational(1, standard_normal, standard_normal)
layer(tf.keras.Input((2,)))
