import tensorflow as tf


@tf.function
def lowest_eigenvalue_gradient(real, imaginary):
    with tf.GradientTape() as tape:
        tape.watch(real)
        eigenvalues, _ = tf.linalg.eigh(tf.complex(real, imaginary))
        lowest = tf.math.real(eigenvalues[0])
    return tape.gradient(lowest, real)


real, imaginary = tf.eye(2) * 2.0, tf.constant([[0.0, -1.0], [1.0, 0.0]])
trace = float(tf.linalg.trace(lowest_eigenvalue_gradient(real, imaginary)))
# Adding t to the diagonal adds t to every eigenvalue.
assert abs(trace - 1.0) < 1e-4, f"the gradient has trace {trace}"
